"""Written notes and answers: select passages, let a language model write, then check it."""
