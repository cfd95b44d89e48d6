"""Gridloom: simulate grids and clouds, write brokers, and train schedulers."""
