"""Checks that need environments of their own. The Makefile runs them."""
