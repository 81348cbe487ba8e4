"""The oracle: each formula as a few choices, independent of solutions/.

Called plainly, a formula makes the right choices. Each wrong choice is a known mistake.
"""
