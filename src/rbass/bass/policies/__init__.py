"""The policies, which decide what blocks are kept. docs/architecture.md shows how to add one."""

TRAINED = {
    "gate": "rbass.bass.policies.gate:Gate",
    "scout": "rbass.bass.policies.scout:Scout",
    "query_scout": "rbass.bass.policies.query_scout:QueryScout",
    "stopper": "rbass.bass.policies.stopper:Stopper",
}
"""Those that a stage trains."""
POLICIES = {
    **TRAINED,
}
