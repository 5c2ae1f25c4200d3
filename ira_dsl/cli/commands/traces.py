from ira_dsl.cli.stores import store_commands

traces = store_commands("traces", "trace", "List or prune the traces in the default folder.")
