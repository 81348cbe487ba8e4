"""Decide whether a function is right: draw inputs, call it, and compare outside its process."""
