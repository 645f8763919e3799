"""`python -m phonotax` is the `phonotax` command."""

from phonotax.cli import main

if __name__ == "__main__":
    main()
