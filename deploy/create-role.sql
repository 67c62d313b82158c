-- For psql 15 or later, as a role that may create roles and databases, such as a managed service's administrator.
-- The service gets an ordinary role: a superuser would pass through the row-level security that keeps tenants apart.
\set ON_ERROR_STOP on
\getenv password TABYARD_DB_PASSWORD
CREATE ROLE tabyard LOGIN PASSWORD :'password';
-- Only a member of a role may give it a database.
GRANT tabyard TO CURRENT_USER;
CREATE DATABASE tabyard OWNER tabyard;
