"""Learn linear regression by writing gradient descent, with a grader that names your mistakes."""
