"""The plots and the page of a finished run."""
