"""The one model of density: its peaks and valleys, what chance explains, and the unusual rows."""
