//! Tokens that announce themselves with a prefix.

use std::sync::LazyLock;

use crate::scan::{Span, Triggers, is_base64_url, leading, starts_word};

use Alphabet::{Alphanumeric, Dotted, Jwt, Path, Upper, UrlSafe};

/// What follows the prefix.
#[derive(Clone, Copy, PartialEq)]
enum Alphabet {
    Upper,
    Alphanumeric,
    UrlSafe,
    Dotted,
    Path,
    Jwt,
}

/// Prefixes, their alphabet, and the fewest characters that follow. The SIMD search takes up to
/// 64 prefixes.
const FORMATS: &[(&[&str], Alphabet, usize)] = &[
    (&["eyJ"], Jwt, 20),
    // AWS
    (&["AKIA", "ASIA"], Upper, 16),
    // Google
    (&["AIza", "GOCSPX-"], UrlSafe, 24),
    (&["ya29."], Dotted, 20),
    // GitHub
    (&["ghp_", "gho_", "ghu_", "ghs_", "ghr_"], Alphanumeric, 20),
    (&["github_pat_"], UrlSafe, 40),
    // GitLab
    (&["glpat-", "glrt-", "gldt-", "glptt-"], Dotted, 20),
    // Atlassian
    (&["ATATT", "ATCTT", "ATBB"], Dotted, 24),
    // Slack
    (&["xoxb-", "xoxp-", "xoxa-", "xoxe-", "xapp-1-"], UrlSafe, 16),
    (&["hooks.slack.com/services/"], Path, 24),
    // OpenAI, Anthropic, OpenRouter, Groq, xAI, Hugging Face
    (&["sk-proj-", "sk-svcacct-", "sk-admin-", "sk-ant-", "sk-or-"], UrlSafe, 16),
    (&["sk-", "gsk_", "xai-", "hf_"], Alphanumeric, 20),
    // Stripe, Shopify, SendGrid
    (&["sk_live_", "sk_test_", "rk_live_", "rk_test_", "whsec_", "shpat_"], Alphanumeric, 16),
    (&["SG."], Dotted, 60),
    // npm, PyPI, Docker Hub
    (&["npm_"], Alphanumeric, 32),
    (&["pypi-AgE", "dckr_pat_"], UrlSafe, 24),
    // DigitalOcean, Vault, Grafana, age
    (&["dop_v1_", "hvs.", "glsa_", "glc_"], UrlSafe, 24),
    (&["AGE-SECRET-KEY-1"], Upper, 50),
];

static PREFIXES: LazyLock<Triggers<(Alphabet, usize)>> = LazyLock::new(|| {
    Triggers::new(FORMATS.iter().flat_map(|&(prefixes, alphabet, shortest)| {
        prefixes.iter().map(move |prefix| (prefix, (alphabet, shortest)))
    }))
});

pub(super) fn find(text: &str, found: &mut Vec<Span>) {
    PREFIXES.scan(text, found, |&(alphabet, shortest), prefix, found| {
        if !starts_word(text, prefix.start) {
            return prefix.end;
        }
        let run = leading(&text[prefix.end..], |c| alphabet.holds(c));
        // A full stop ends the sentence.
        let body = run.trim_end_matches('.');
        if body.len() >= shortest && (alphabet != Jwt || body.contains('.')) {
            found.push(prefix.start..prefix.end + body.len());
        } else if run.len() < shortest {
            return prefix.end;
        }
        prefix.end + run.len()
    });
}

impl Alphabet {
    fn holds(self, c: char) -> bool {
        match self {
            Upper => c.is_ascii_uppercase() || c.is_ascii_digit(),
            Alphanumeric => c.is_ascii_alphanumeric(),
            UrlSafe => is_base64_url(c),
            Dotted | Jwt => is_base64_url(c) || matches!(c, '.' | '='),
            Path => c.is_ascii_alphanumeric() || c == '/',
        }
    }
}
