from ira_dsl.cli import main

main()
