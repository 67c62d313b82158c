SELECT pg_catalog.set_config('search_path', '', false);

CREATE FUNCTION public.count_stored_bytes() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
begin
    insert into tenants as t (tenant, stored_bytes)
    values (coalesce(new.tenant, old.tenant), coalesce(new.size, 0) - coalesce(old.size, 0))
    on conflict (tenant) do update set stored_bytes = t.stored_bytes + excluded.stored_bytes;
    return null;
end
$$;

CREATE FUNCTION public.has_room_for_bytes(who text, more bigint, default_limit bigint) RETURNS boolean
    LANGUAGE plpgsql
    AS $$
begin
    perform pg_advisory_xact_lock(2, hashtext(who));
    return more <= 0 or coalesce(
        (select stored_bytes + more <= coalesce(max_stored_bytes, default_limit) from tenants where tenant = who),
        more <= default_limit);
end
$$;

CREATE FUNCTION public.has_room_for_session(who text, default_limit integer) RETURNS boolean
    LANGUAGE plpgsql
    AS $$
begin
    perform pg_advisory_xact_lock(1, hashtext(who));
    return (select count(*) from sessions where tenant = who and status = 'open')
        < coalesce((select max_sessions from tenants where tenant = who), default_limit);
end
$$;

CREATE TABLE public._sqlx_migrations (
    version bigint NOT NULL,
    description text NOT NULL,
    installed_on timestamp with time zone DEFAULT now() NOT NULL,
    success boolean NOT NULL,
    checksum bytea NOT NULL,
    execution_time bigint NOT NULL
);

CREATE TABLE public.files (
    id uuid NOT NULL,
    tenant text NOT NULL,
    kind text NOT NULL,
    name text NOT NULL,
    content_type text NOT NULL,
    internal boolean NOT NULL,
    size bigint NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    bytes bytea NOT NULL,
    CONSTRAINT files_kind_check CHECK ((kind = ANY (ARRAY['screenshot'::text, 'file'::text])))
);
ALTER TABLE ONLY public.files ALTER COLUMN bytes SET STORAGE EXTERNAL;

ALTER TABLE ONLY public.files FORCE ROW LEVEL SECURITY;

CREATE TABLE public.idempotency_keys (
    tenant text NOT NULL,
    key text NOT NULL,
    fingerprint bytea NOT NULL,
    node_id uuid NOT NULL,
    attempt uuid,
    expires_at timestamp with time zone NOT NULL,
    status integer,
    reply bytea
);

ALTER TABLE ONLY public.idempotency_keys FORCE ROW LEVEL SECURITY;

CREATE TABLE public.nodes (
    id uuid NOT NULL,
    url text NOT NULL,
    lease_until timestamp with time zone NOT NULL,
    free_seats integer NOT NULL
);

CREATE TABLE public.profiles (
    tenant text NOT NULL,
    name text NOT NULL,
    size bigint NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    updated_at timestamp with time zone DEFAULT now() NOT NULL,
    state bytea NOT NULL
);

ALTER TABLE ONLY public.profiles FORCE ROW LEVEL SECURITY;

CREATE TABLE public.sessions (
    id uuid NOT NULL,
    tenant text NOT NULL,
    status text DEFAULT 'open'::text NOT NULL,
    close_reason text,
    thread_id text,
    bot_id text,
    url text NOT NULL,
    title text DEFAULT ''::text NOT NULL,
    internal boolean NOT NULL,
    idle_timeout_s integer NOT NULL,
    created_at timestamp with time zone DEFAULT clock_timestamp() NOT NULL,
    last_used_at timestamp with time zone DEFAULT now() NOT NULL,
    ends_at timestamp with time zone NOT NULL,
    closed_at timestamp with time zone,
    node_id uuid NOT NULL,
    next_element_id bigint DEFAULT 1 NOT NULL,
    checkpoint bytea,
    CONSTRAINT sessions_status_check CHECK ((status = ANY (ARRAY['open'::text, 'closed'::text])))
)
WITH (fillfactor='80');

ALTER TABLE ONLY public.sessions FORCE ROW LEVEL SECURITY;

CREATE TABLE public.steps (
    id bigint NOT NULL,
    session_id uuid NOT NULL,
    tenant text NOT NULL,
    tool text NOT NULL,
    at timestamp with time zone NOT NULL,
    duration_ms integer NOT NULL,
    url text NOT NULL,
    error text,
    screenshot_id uuid
);

ALTER TABLE ONLY public.steps FORCE ROW LEVEL SECURITY;

ALTER TABLE public.steps ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.steps_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);

CREATE TABLE public.tenants (
    tenant text NOT NULL,
    max_sessions integer,
    rate integer,
    max_stored_bytes bigint,
    stored_bytes bigint DEFAULT 0 NOT NULL
);

ALTER TABLE ONLY public.tenants FORCE ROW LEVEL SECURITY;

INSERT INTO public._sqlx_migrations (version, description, installed_on, success, checksum, execution_time) VALUES (1, 'schema', '2026-12-26 11:30:50.52984+00', true, '\x0bb24e68e50086cee7d8a233ca1d143ab0c58709d8868ec5ccad3143f12ba4a48964d2b06b26bd0f6bf5aeb244dfd745', 86537512);

INSERT INTO public.files (id, tenant, kind, name, content_type, internal, size, created_at, bytes) VALUES ('47dd1380-4ef7-4e12-94c9-571e6cf0603e', 'acme', 'screenshot', 'screenshot.png', 'image/png', false, 1961, '2026-12-26 11:30:52.728255+00', '\x89504e470d0a1a0a0000000d4948445200000140000000f00802000000fe4f2a3c0000075e49444154789cecdd59a895e51ec7f1a5d9404513d1742a8a6890069a69b8e9a2228aca8228a2ba886e9a8872424554144451412f545404071c10071c509c2e54f4461105c70b51140770c61151cf9fb3381b39b0aba311fdf6fe7c2e16cf7af7bbd6daebe2bbdfe779d6d6dde9f2e5cb0d2053c706104bc0104cc0104cc0104cc0104cc0104cc010acd3ef7c6dc89021c78f1fdfb66d5ba3adebdcb9f31d77dcd1b367cf0644e9d0da2f7254bd37dd74d3679f7dd6681f66cd9a75eedc390d93a5d529f4b163c7da4fbda5de6cbde5064469750abd7dfbf6463bd30edf32e96c6241300143b0ab09f8e5975ffed77f3df6d8635dba7499366ddaa54b971a7fbb3973e67cf0c1070d68af3a35aeca9831633efae8a3e678f7eedd5f7ef965c78e1dbff8e28b06f037baca80aff4c8238fbcf2ca2b1b376e6c063c7bf6ec2953a6d4e0c2850b5f7ffd751d3c74e8d08b2fbe3862c488c9932757e72fbdf4d233cf3c3361c2845b6fbdf5d5575fedd1a3479d7ce0c08161c3866dd9b2a5aee48f3efae8c08103efb9e79edebd7bd747595bb76ead134e9f3e5d77478e1c59e33af8db6fbf3df7dc73cd6f60f8f0e1d3a74fbfeebaeb3efdf4d37ab60e1d3a6cd8b0a1ce3c7af4e8f9f3e7df7cf3cdbe7dfbd6577bf5ea75fdf5d72f5fbefcf1c71f9f34695203f2fd056be04d9b362d5bb6ecd9679fadf1aa55ab060c183068d0a079f3e675efdebd6bd7ae3b77eeac6c1aff2970d1a24563c78e1d3f7efcbe7dfb962c593271e2c4ca6cefdebdf5d59f7ffef9e69b6fae29f1fcf9f34f9c3851cf5007eb81ab57afae7366cc98d1b973e77ac28abcc6356faf9f05cd57afade3279e7862fdfaf5f541eed4a95357ac5871e4c8916fbef9a6a6d60b172eac50172c585079d79937dc70c39a356bea7b502f6dc65506fcfdf7dfb72c83abbd6eddba7df5d557757cf1e2c56fbffd765d606bfcd65b6fbdfefaebd54cf321efbefb6edd3ef0c00375fbce3befd4ed6db7dd76e79d77566f070f1e5cb76edd77df7d570dd7d5f5871f7ea80e9b8f7afef9e7efbdf7de1adc7ffffd4f3ffdf4830f3ed81cd7d5b579c2dd77dffde1871fd6e0e1871fae97dbbc7973357ffbedb77ffef9e7cd97ab411d699efcd4534fd52b36a0adb8d635704d5f2bda9a2a378fd765b6a6d03367ce6c39b326cccd415d00ebb6e6b7757be38d37360fd6dd8b172f9e3a75aac66fbcf1c6952f71f6ecd9964735cffc9f4735c777dd7557cb436a4e5e57ef7ab63d7bf6d44f9696e335c36f0ed44b1b73ad6be09f7efaa9e6bde3c68dfbf1c71feb6e2d5c6bfa3a78f0e02bcf69b95ab6e6befbeeabdb5ab83607ff972b7f7deae4c993b520af2779f2c92757ae5cd980b6ee5ad7c07555ac2da251a346eddfbfbfee7ef2c9274b972eddb56b578dcf9c39f3cb2fbfd472f70f9fa4ae9c1f7ffc71fd1468de9d3b776e6d7135fe9cc3870fd7b2b906f5a26bd7ae7dedb5d76ad7aaf6aeeadb689e503f4d6a65de80b6e82fd8857eefbdf76a8edabf7fff2ab096a935a9fef5d75f6fb9e5965ae2d6ce53ad5afff00a5c860e1d5a3bcfefbffffe430f3d54dbd77dfaf4f913afdca889f40b2fbcb063c78edab2aacbefb7df7e5bdbda75bc76b3faf5eb57df4fad813b75ead4328d8736a6d57f8dd4a54b97d1a34737da93da3cabcdf306e4f0ab94104cc010acd535707d64da6867dae15b265dab57e0fac874d6ac598d76a3deac4f8989d3e177fe3692ff130bfee13af8e36690cb261604133004133004133004133004133004133004133004133004133004133004133004133004133004133004133004133004133004133004133004133004133004133004133004133004133004133004133004133004133004133004133004133004133004133004133004133004133004133004133004133004133004133004133004133004133004133004133004133004133004133004133004133004133004133004133004133004133004133004133004133004133004133004133004133004133004133004133004133004133004133004133004133004133004133004133004133004133004133004133004133004133004133004133004133004133004133004133004133004133004133004133004133004133004133004133004133004133004133004133004133004133004133004133004133004133004133004133004133004133004133004133004133004133004133004133004133004133004133004133004133004133004133004133004133004133004133004133004133004133004133004133004133004133004133004133004133004133004133004133004133004133004133004133004133004133004133004133004133004133004133004133004133004133004133004133004133004133004133004133004133004133004133004133004133004133004133004133004133004133004133004133004133004133004133004133004133004133004133004133004133004133004133004133004133004133004133004133004133004133004133004133004133004133004133004133004133004133004133004133004133004133004133004133004133004133004133004133004133004133004fb37000000ffff1686a98b000000064944415403006ac1ba7adc6e5e6e0000000049454e44ae426082');
INSERT INTO public.files (id, tenant, kind, name, content_type, internal, size, created_at, bytes) VALUES ('37fbf98f-2f77-4610-8195-533e27572d48', 'acme', 'file', 'prices.csv', 'text/csv', false, 17, '2026-12-26 11:30:52.897776+00', '\x6974656d2c70726963650a7465612c330a');

INSERT INTO public.idempotency_keys (tenant, key, fingerprint, node_id, attempt, expires_at, status, reply) VALUES ('acme', 'once', '\xaf0d155474a0f46079c5e6a194132cfa545282b3eedc47e917a4ed98fe4c6673', 'b6df84e7-a4d1-4f65-a469-20e175e03538', '371da738-59f7-479b-8f2b-320e44e8cefa', '2026-12-26 11:45:53.703608+00', 200, '\x01dbc8c795d1cf1a4e7bc88baecc6f5d0bdeddbdc4ea3bbe5923be30363b21b30df65acfa65df105d11fe5d89f043c727ec7d04b32f8ede5d2dadbf714a85ac0897cbd3bbb98cfad642050c7b680ab6480599ea5ed1e5184a4f0048f977b4ea45836ad3a44b1fded25bb90d5e3ce2c3d6e1e2dd124090a7334c37b7827f8a1e7daf9503355a7d64120cc3a95b1b890e08fe74bb999b55330cd43ed2cf2d0f1575f76f1f4827f0de1b28d15e18276c65c3455947bea5b4a34dac47d61190b971349b7869c661a5efd5276efcea57bcd7bf3f524fcc0e2a814c42f94c1f8ef402465af3767b262f054ba99f2796db8d33a476827377ecc1e857c0a5b83b67be17761cac3fb8797b3e5f6a2c81749783ca06cbfdbfc877578560aa73a080a62dc49a3549f708d550faa458744a83326e0080a3034e64a9215f0c67289a8d0eccb5c7a2b014bef92394715e37c0bcc0c28f46c6dd3238ef391f7ad19f94b08f53caecf016b223aa9094c9a9d81abbed152257a8a2589255b8fcd67ecaa0cd03b4130cb7ba18b899d9056fcd2c8d7f9e92d');

INSERT INTO public.profiles (tenant, name, size, created_at, updated_at, state) VALUES ('acme', 'shop', 276, '2026-12-26 11:30:51.502287+00', '2026-12-26 11:30:52.551038+00', '\x0149be435b185990f5cbe6c93cacec298e70bd9b3468f4ee932a559d7b9604f0b6d9e3d48e386925780ea6cf9640f9bfddd0c91ae2e727dd001d2c287b7e9868cab5c466e3513dd7eb5c8c9f7e63a1f7d1e74e3912d65c227fa767199bab2e56a8877f9eed26290f03030a3d891ab7fc296638f9a36865936395694735977510a52ec18961c1a34af5bf8e2673ea6b120982701b2b18e08daec7c1c3ce8dcebd9905917204f29a46c950a6ddeb146645ee2b3dcf1439e13027eb2ef5dab05518855b668edaaa705ee12fa1fa264ee93c39c090b9be92ce8969d509ab901864eec0a4d23e40958e9f24cc8c7e748557eb8a545d133293bb3e6a238fcce06f7ac99810989f0e0eeb11f8a93e01128b8b08c7a50617');

INSERT INTO public.sessions (id, tenant, status, close_reason, thread_id, bot_id, url, title, internal, idle_timeout_s, created_at, last_used_at, ends_at, closed_at, node_id, next_element_id, checkpoint) VALUES ('cc211bf6-0915-4878-8371-b8d95104f740', 'acme', 'open', NULL, NULL, NULL, 'http://127.0.0.1:37559/second', 'Shop', false, 900, '2026-12-26 11:30:52.965706+00', '2026-12-26 11:30:53.700858+00', '2026-12-27 11:30:52.95892+00', NULL, 'b6df84e7-a4d1-4f65-a469-20e175e03538', 3, '\x011db285e71326707c83442f29aecb31f6b744b2985a5466a092b140ab6d2a5e0f5f67d9599935705d40fa5036cfe6a7a0bd194c9de43ba2ff9a77bfbef478dc0418650165c9dfffaacf555beae30c394b0e502558bfbfec0334bbe2ba490d474288cf249d6bef4debb1793ebf5e9e91c0ed7fc8950715bc514dafc521534c7d067435c47df91a138c4761deb295368a7ff327851a30ee4d286d5c8302b149914bccdc72a855e3356b2633ecf0c33db0e49ed3cdd091dd2cf6e67a57494f151b78514b79fe99a52f5e95ce73d77e62d855508712999faa618e748925e300244e68b231bbfa12f73c897a5706f1a13f90199caec87efc72eb22128cbce812087eacf4509b49e8a6eed7c0c3939622663bedadcb364cb96f96593810e0cb2ae0464c284021105fa530c606bde7a0d910bc0e6b0476e45d44922fdb163acf541deb1489fa232e0fc65795537a5014474d006cf70b2f718c24c777ea7b8adef51f61f1108418dac43918b02a5084fdfda61ccdb4edf8a700af940ac68ba3c31b7bbef3aa3c86c8fc134b2f63c78bbf6f1ae0596ae52c811aad542e587f2610c8fdcfbce7ee573554240a0dbf14361b96c2faa7ff2c44009f0dd3833851ef7a44ebdc10a9feaf5b58e52ed207926612eeb56375fca9c0e4410cdee82ba6216561b699fc4220497753a3a868d470d4c72d59a264cbe0a73f0827fd304e2ea8a3acbacef7e3cf1f727a8b68af6e3ff1174f2f5d27441069553530c6f7ba98a22aeffa975c59002d2ee53d3f6510a753e4e745b1db9b1f75ef3786c373ea434d1f6aac27d140fbc406ada623861cbeee0e18efe6a398e1032b1960cb1da2cd636290cbbd942f2c5d2b7f5cb9498e8319b519ef8cc48beedfaa76f514c1d70dd7d03c257f0514b83c5d534a7cae2afbd37777a6391cd7fbf2ab96025c31cf90cdc34dd422364e561929fbc8117c5eb1189c76a6c17bff76949f229720bb9d47233132a6d468147d27a3b6a76dbcb1160a18ba30cc9712775be1f732212c97cd26da1899fdb95748cf46655acd3c2f02b647365ed2e924e311e695d801b4368c7fe443078bae935c7dd2783dc03656216fca02f3f8771165334bcdce66');
INSERT INTO public.sessions (id, tenant, status, close_reason, thread_id, bot_id, url, title, internal, idle_timeout_s, created_at, last_used_at, ends_at, closed_at, node_id, next_element_id, checkpoint) VALUES ('8ee4f21e-ca74-4472-b725-72848cab27fa', 'acme', 'closed', 'closed', 'a thread', 'a bot', 'http://127.0.0.1:37559/?user=ann', 'Shop', false, 900, '2026-12-26 11:30:51.498596+00', '2026-12-26 11:30:52.741225+00', '2026-12-27 11:30:51.491948+00', '2026-12-26 11:30:52.792446+00', 'b6df84e7-a4d1-4f65-a469-20e175e03538', 2, NULL);

INSERT INTO public.steps (id, session_id, tenant, tool, at, duration_ms, url, error, screenshot_id) OVERRIDING SYSTEM VALUE VALUES (1, '8ee4f21e-ca74-4472-b725-72848cab27fa', 'acme', 'open', '2026-12-26 11:30:51.58032+00', 343, 'http://127.0.0.1:37559/?user=ann', NULL, NULL);
INSERT INTO public.steps (id, session_id, tenant, tool, at, duration_ms, url, error, screenshot_id) OVERRIDING SYSTEM VALUE VALUES (2, '8ee4f21e-ca74-4472-b725-72848cab27fa', 'acme', 'click', '2026-12-26 11:30:52.144636+00', 301, 'http://127.0.0.1:37559/?user=ann', NULL, NULL);
INSERT INTO public.steps (id, session_id, tenant, tool, at, duration_ms, url, error, screenshot_id) OVERRIDING SYSTEM VALUE VALUES (3, '8ee4f21e-ca74-4472-b725-72848cab27fa', 'acme', 'click', '2026-12-26 11:30:52.593302+00', 44, 'http://127.0.0.1:37559/?user=ann', 'element_not_found', NULL);
INSERT INTO public.steps (id, session_id, tenant, tool, at, duration_ms, url, error, screenshot_id) OVERRIDING SYSTEM VALUE VALUES (4, '8ee4f21e-ca74-4472-b725-72848cab27fa', 'acme', 'screenshot', '2026-12-26 11:30:52.697225+00', 44, 'http://127.0.0.1:37559/?user=ann', NULL, '47dd1380-4ef7-4e12-94c9-571e6cf0603e');
INSERT INTO public.steps (id, session_id, tenant, tool, at, duration_ms, url, error, screenshot_id) OVERRIDING SYSTEM VALUE VALUES (5, '8ee4f21e-ca74-4472-b725-72848cab27fa', 'acme', 'close', '2026-12-26 11:30:52.792446+00', 0, 'http://127.0.0.1:37559/?user=ann', NULL, NULL);
INSERT INTO public.steps (id, session_id, tenant, tool, at, duration_ms, url, error, screenshot_id) OVERRIDING SYSTEM VALUE VALUES (6, 'cc211bf6-0915-4878-8371-b8d95104f740', 'acme', 'open', '2026-12-26 11:30:52.985564+00', 117, 'http://127.0.0.1:37559/first?user=bob', NULL, NULL);
INSERT INTO public.steps (id, session_id, tenant, tool, at, duration_ms, url, error, screenshot_id) OVERRIDING SYSTEM VALUE VALUES (7, 'cc211bf6-0915-4878-8371-b8d95104f740', 'acme', 'click', '2026-12-26 11:30:53.11892+00', 231, 'http://127.0.0.1:37559/first?user=bob', NULL, NULL);
INSERT INTO public.steps (id, session_id, tenant, tool, at, duration_ms, url, error, screenshot_id) OVERRIDING SYSTEM VALUE VALUES (8, 'cc211bf6-0915-4878-8371-b8d95104f740', 'acme', 'open_tab', '2026-12-26 11:30:53.370707+00', 227, 'http://127.0.0.1:37559/second', NULL, NULL);
INSERT INTO public.steps (id, session_id, tenant, tool, at, duration_ms, url, error, screenshot_id) OVERRIDING SYSTEM VALUE VALUES (9, 'cc211bf6-0915-4878-8371-b8d95104f740', 'acme', 'select_tab', '2026-12-26 11:30:53.613756+00', 0, 'http://127.0.0.1:37559/second', NULL, NULL);
INSERT INTO public.steps (id, session_id, tenant, tool, at, duration_ms, url, error, screenshot_id) OVERRIDING SYSTEM VALUE VALUES (10, 'cc211bf6-0915-4878-8371-b8d95104f740', 'acme', 'click', '2026-12-26 11:30:53.637858+00', 63, 'http://127.0.0.1:37559/second', NULL, NULL);

INSERT INTO public.tenants (tenant, max_sessions, rate, max_stored_bytes, stored_bytes) VALUES ('acme', 7, 5000, 9000000, 2254);

SELECT pg_catalog.setval('public.steps_id_seq', 10, true);

ALTER TABLE ONLY public._sqlx_migrations
    ADD CONSTRAINT _sqlx_migrations_pkey PRIMARY KEY (version);

ALTER TABLE ONLY public.files
    ADD CONSTRAINT files_pkey PRIMARY KEY (id);

ALTER TABLE ONLY public.idempotency_keys
    ADD CONSTRAINT idempotency_keys_pkey PRIMARY KEY (tenant, key);

ALTER TABLE ONLY public.nodes
    ADD CONSTRAINT nodes_pkey PRIMARY KEY (id);

ALTER TABLE ONLY public.profiles
    ADD CONSTRAINT profiles_pkey PRIMARY KEY (tenant, name);

ALTER TABLE ONLY public.sessions
    ADD CONSTRAINT sessions_id_tenant_key UNIQUE (id, tenant);

ALTER TABLE ONLY public.sessions
    ADD CONSTRAINT sessions_pkey PRIMARY KEY (id);

ALTER TABLE ONLY public.steps
    ADD CONSTRAINT steps_pkey PRIMARY KEY (session_id, id);

ALTER TABLE ONLY public.tenants
    ADD CONSTRAINT tenants_pkey PRIMARY KEY (tenant);

CREATE INDEX files_by_age ON public.files USING btree (created_at);

CREATE INDEX idempotency_keys_by_expiry ON public.idempotency_keys USING btree (expires_at);

CREATE INDEX sessions_by_age ON public.sessions USING btree (tenant, created_at, id);

CREATE INDEX sessions_by_bot ON public.sessions USING btree (tenant, bot_id, created_at, id) WHERE (bot_id IS NOT NULL);

CREATE INDEX sessions_by_close ON public.sessions USING btree (closed_at) WHERE (closed_at IS NOT NULL);

CREATE INDEX sessions_by_thread ON public.sessions USING btree (tenant, thread_id, created_at, id) WHERE (thread_id IS NOT NULL);

CREATE INDEX sessions_open ON public.sessions USING btree (tenant, created_at, id) WHERE (status = 'open'::text);

CREATE TRIGGER counted AFTER INSERT OR DELETE OR UPDATE OF size ON public.files FOR EACH ROW EXECUTE FUNCTION public.count_stored_bytes();

CREATE TRIGGER counted AFTER INSERT OR DELETE OR UPDATE OF size ON public.profiles FOR EACH ROW EXECUTE FUNCTION public.count_stored_bytes();

ALTER TABLE ONLY public.steps
    ADD CONSTRAINT steps_session_id_tenant_fkey FOREIGN KEY (session_id, tenant) REFERENCES public.sessions(id, tenant) ON DELETE CASCADE;

ALTER TABLE public.files ENABLE ROW LEVEL SECURITY;

ALTER TABLE public.idempotency_keys ENABLE ROW LEVEL SECURITY;

ALTER TABLE public.profiles ENABLE ROW LEVEL SECURITY;

ALTER TABLE public.sessions ENABLE ROW LEVEL SECURITY;

ALTER TABLE public.steps ENABLE ROW LEVEL SECURITY;

CREATE POLICY tenant_wall ON public.files USING (((tenant = current_setting('tabyard.tenant'::text, true)) OR (current_setting('tabyard.maintenance'::text, true) = 'on'::text)));

CREATE POLICY tenant_wall ON public.idempotency_keys USING (((tenant = current_setting('tabyard.tenant'::text, true)) OR (current_setting('tabyard.maintenance'::text, true) = 'on'::text)));

CREATE POLICY tenant_wall ON public.profiles USING (((tenant = current_setting('tabyard.tenant'::text, true)) OR (current_setting('tabyard.maintenance'::text, true) = 'on'::text)));

CREATE POLICY tenant_wall ON public.sessions USING (((tenant = current_setting('tabyard.tenant'::text, true)) OR (current_setting('tabyard.maintenance'::text, true) = 'on'::text)));

CREATE POLICY tenant_wall ON public.steps USING (((tenant = current_setting('tabyard.tenant'::text, true)) OR (current_setting('tabyard.maintenance'::text, true) = 'on'::text)));

CREATE POLICY tenant_wall ON public.tenants USING (((tenant = current_setting('tabyard.tenant'::text, true)) OR (current_setting('tabyard.maintenance'::text, true) = 'on'::text)));

ALTER TABLE public.tenants ENABLE ROW LEVEL SECURITY;
