"""The pipelines that a project can run."""
