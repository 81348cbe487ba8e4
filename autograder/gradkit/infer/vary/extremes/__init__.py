"""Ways to make a call extreme. Each takes a Wish, and gives the pieces that it changes."""
