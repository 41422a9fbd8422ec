"""Language models that take OpenAI's chat requests: one in this process, or a user's server."""
