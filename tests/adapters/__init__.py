"""Probes a small game in each real engine, through the adapter that `truearc init` writes."""
