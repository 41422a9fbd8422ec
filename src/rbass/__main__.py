"""`python -m rbass`."""

from rbass.cli import main

if __name__ == "__main__":
    main()
