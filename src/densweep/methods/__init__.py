"""The clustering methods: a module for each, which `shared.registry` finds by its name."""
