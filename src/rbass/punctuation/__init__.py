"""The trainable punctuator."""
