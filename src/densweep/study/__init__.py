"""A study as pure stages. `densweep.analyze` calls them in memory, and the workflow on files.

They run forwards only: read, prepare, search; sweep, test and compare; decide; label, describe.
"""
