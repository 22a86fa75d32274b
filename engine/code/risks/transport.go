package risks

import (
	"slices"
	"strings"

	"mesh/engine/lazy"
)

var (
	disabledCheck = lazy.Regexp(`InsecureSkipVerify\s*[:=]\s*true|\bverify(?:_ssl|_certs)?\s*=\s*False|\bcheck_hostname\s*=\s*False|` +
		`\w\s*=\s*ssl\.CERT_NONE|\b_create_unverified_context|rejectUnauthorized["']?\s*[:=]\s*false|NODE_TLS_REJECT_UNAUTHORIZED\W{1,6}0|` +
		`[\w"']\s*(?:=>?|:)\s*OpenSSL::SSL::VERIFY_NONE|CURLOPT_SSL_VERIFY(?:PEER|HOST)\]?\s*(?:,|=>?)\s*(?:false|FALSE|0)|` +
		`["':]verify(?:_peer)?["']?\s*=>\s*false|danger_accept_invalid_certs\(true|NoopHostnameVerifier(?:\.INSTANCE|\()|` +
		`ALLOW_ALL_HOSTNAME_VERIFIER|InsecureTrustManagerFactory\.INSTANCE|DangerousAcceptAnyServerCertificateValidator|` +
		`CertificateCustomValidationCallback\s*=.*=>\s*true`)
	disabledInScript = lazy.Regexp(`\bcurl\s(?:[^|;&]*\s)?(?:-[a-zA-Z]*k[a-zA-Z]*|--insecure)\s|--no-check-certificate`)
	trustsAnyServer  = lazy.Regexp(`checkServerTrusted\([^)]*\)[\w\s]*\{\s*\}`)

	plainAddress = lazy.Regexp(`http://(?:[\w-]+\.)+[a-z]{2,}\b`)
	// notOnTheInternet matches the hosts of examples, of private networks, and of the addresses that only name a standard.
	notOnTheInternet = lazy.Regexp(`(?:[/.](?:example\.\w+|w3\.org|purl\.org|schema\.org|local|localhost|internal|test|invalid|example|lan|svc|onion))$|` +
		`//(?:schemas?|ns|xmlns)\.`)
	// beforeRequest matches the code before an address that is called, and not just shown or compared.
	beforeRequest = lazy.Regexp(`(?i)(?:\b(?:fetch|get|post|put|urlopen|request|open|file_get_contents|curl_init)\(|NewRequest\w*\(.*,|` +
		`(?:api|endpoint|base_?ur[li])\w*["'\]]*\s*(?::?=>?|:))\s*[f$]?["'\x60]$|\b(?:curl|wget)\s[^|;&]*$|<script[^>]*src=\W*$`)
	forReaders = lazy.Regexp(`(?i)docs?\b|documentation|wiki|developer|help|manual|placeholder|\bhref\b|window\.open`)
	// ofService matches an address that is a program's to call, whatever is done with it here.
	ofService = lazy.Regexp(`^http://[\w.-]*(?:api|/api/|/v\d+/)`)
)

// disabledChecks finds where the certificate of a server is not checked.
func (s *source) disabledChecks() (found []Finding) {
	matches := matchLines(s.text, disabledCheck, "erif", "ERIF", "hostname", "CERT_", "nauthorized", "NODE_TLS", "danger_", "Insecure", "Validat")
	if s.dialect.isScript {
		calls := matchLines(s.text, disabledInScript, "curl", "--no-check")
		matches = append(matches, slices.DeleteFunc(calls, func(m []int) bool { return s.callsThisMachine(m[0]) })...)
	}
	if strings.Contains(s.code, "checkServerTrusted") {
		matches = append(matches, trustsAnyServer().FindAllStringIndex(s.code, -1)...)
	}
	for _, match := range matches {
		l, inString := s.literalAround(match[0])
		isQuoted := inString && l.end >= match[1]+len(`""`) // it is only spoken of
		if !s.isComment(match[0]) && !isQuoted {
			found = append(found, s.finding(TLS, match[0], match[1]))
		}
	}
	return found
}

func (s *source) callsThisMachine(at int) bool {
	line, _, _ := strings.Cut(s.text[at:min(at+shortText, len(s.text))], "\n")
	return strings.Contains(line, "//localhost") || strings.Contains(line, "//127.")
}

// plainHTTP finds the requests to the internet that are not encrypted.
func (s *source) plainHTTP() (found []Finding) {
	for _, match := range matchLines(s.text, plainAddress, "http://") {
		if s.isComment(match[0]) || notOnTheInternet().MatchString(s.text[match[0]:match[1]]) {
			continue
		}
		l, inString := s.literalAround(match[0])
		if inString && strings.Contains(l.body, "\n") { // a help text
			continue
		}
		lead := lineBefore(s.text, match[0])
		if (beforeRequest().MatchString(lead) || ofService().MatchString(l.body)) && !forReaders().MatchString(lead+l.body) {
			found = append(found, s.finding(PlainHTTP, match[0], match[1]))
		}
	}
	return found
}
