//! What keeps tenants, pages and the local service apart.
