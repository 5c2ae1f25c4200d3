"""The model side: the client, the proposer and the fallback agent."""
