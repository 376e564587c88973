"""The clustering methods: a module for each, which `shared.registry` finds by its name.

The parts of a method are in the package of its family. `shared` holds what several families use.
"""
