"""Pure functions: text to snapshots, snapshots to events, and file versions to entities."""
