"""One beam search for every backbone."""
