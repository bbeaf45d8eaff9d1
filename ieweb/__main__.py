from ieweb.cli import main

main()
