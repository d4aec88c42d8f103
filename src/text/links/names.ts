// Text that has a URL's form, and that nothing fetches.

const under = (domains: string) =>
  `(?:[a-z0-9-]{1,30}\\.){0,4}(?:${domains.replaceAll(".", "\\.").split(/\s+/).join("|")})`;

/** `out.example/name` has the same form as these, so only the domain tells a label's key from a link. */
const LABEL_DOMAINS = `kubernetes.io k8s.io x-k8s.io cert-manager.io prometheus.io istio.io linkerd.io argoproj.io fluxcd.io
  knative.dev tekton.dev openshift.io coreos.com cilium.io projectcalico.org traefik.io crossplane.io kyverno.io velero.io
  cattle.io opentelemetry.io gke.io eks.amazonaws.com kubernetes.azure.com`;
const WORDS = "(?:[a-z][a-z0-9]{0,23}(?:[A-Z][a-z]{1,15}){0,4}|\\d{1,5})";
const NAME = `${WORDS}(?:[._-]${WORDS}){0,7}`;
const LABEL = new RegExp(`^//${under(LABEL_DOMAINS)}/${NAME}(?:(?:!?=|:)${NAME}){0,2}=?$`);

const STANDARDS = new RegExp(
  `^https?://${under(`w3.org json-schema.org schema.org adaptivecards.io vega.github.io schemas.microsoft.com
    schemas.xmlsoap.org schemas.openxmlformats.org schemastore.org sitemaps.org maven.apache.org`)}(?:/|$)`,
);
/** It has no user, query or escape, and so little room for data. */
const PLAIN_URL = /^https?:\/\/[a-z0-9.-]{1,100}(?:\/[\w.-]{0,40}){0,10}#?$/;
const SCHEMA_KEYS = ["$schema", "$id"];
const NAMING = /(?:\$schema|\$id|@context|@type|xmlns(?::[\w.-]+)?|namespace)["']?\s*[:=]\s*["']?$/;

/** Whether a URL in running text is a Kubernetes name, or a standard's name after a key such as `xmlns`. */
export const isNameInText = (url: string, before: string): boolean =>
  LABEL.test(url) || (STANDARDS.test(url) && PLAIN_URL.test(url) && NAMING.test(before));

/** Whether a field of JSON names its schema. A JSON-LD processor does fetch `@context`, so that must be a standard's. */
export const isNameInJson = (key: string, value: string): boolean =>
  PLAIN_URL.test(value) && (SCHEMA_KEYS.includes(key) || isNameInText(value, `${key}:`));
