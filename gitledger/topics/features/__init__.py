"""Groups commits by the feature that they work on. `sql/features/steps/grouping.sql` has an overview and an example."""
