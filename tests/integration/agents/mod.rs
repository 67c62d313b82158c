//! MCP, function calling, the dashboard and the examples.
