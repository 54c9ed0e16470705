from gitledger.cli import main

main()
