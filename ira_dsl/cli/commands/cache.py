from ira_dsl.cli.stores import store_commands

cache = store_commands("cache", "proposal", "List or prune the rules that `judge` has cached.")
