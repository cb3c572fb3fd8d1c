from marki.cli import main

main()
