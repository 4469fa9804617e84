"""The passes over pixels that turn a picture into a maze."""
