from yoromeki.cli import main

main()
