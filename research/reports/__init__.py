"""What every writer publishes: reports of checked claims, the check itself, and the renderers."""
