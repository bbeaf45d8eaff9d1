#!/usr/bin/env python
from ieweb.cli import main

if __name__ == "__main__":
    main()
