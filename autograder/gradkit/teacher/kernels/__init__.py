"""Confine the Jupyter kernels of students' notebooks, where nbgrader itself runs them."""
