"""Measuring a judge against labels."""
