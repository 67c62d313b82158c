-- For psql 15 or later, as a superuser. The service gets an ordinary role: a superuser would pass through
-- the row-level security that keeps tenants apart.
\set ON_ERROR_STOP on
\getenv password TABYARD_DB_PASSWORD
CREATE ROLE tabyard LOGIN NOSUPERUSER NOBYPASSRLS PASSWORD :'password';
CREATE DATABASE tabyard OWNER tabyard;
