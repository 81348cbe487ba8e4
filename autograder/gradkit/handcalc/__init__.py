"""Calculations on paper: worked examples, sheets to fill in, and their marking."""
