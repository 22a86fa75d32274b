package guard

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"mesh/engine/lazy"
)

// A syntaxRule describes a piece of syntax that has a place for a secret.
type syntaxRule struct {
	kind     string
	keywords keywords
	// The first group that matches is the place. Go's patterns cannot look ahead, so
	// a group named "after" inside it matches what must follow and is not redacted.
	pattern func() *regexp.Regexp
	accepts func(string) bool

	groups keywordGroups // its keywords, split
}

var syntaxRules = sync.OnceValue(func() []syntaxRule {
	rules := slices.Concat(keyRules(), urlRules(), headerRules(), commandRules(), codeRules(), phraseRules())
	for i := range rules {
		rules[i].groups = rules[i].keywords.split()
	}
	return rules
})

// findBySyntax finds the secrets whose place gives them away, with or without a label.
func findBySyntax(s string, lower *haystack) []span {
	var found []span
	for _, rule := range syntaxRules() {
		if rule.groups.occurIn(lower) {
			found = append(found, rule.find(s)...)
		}
	}
	return found
}

func (r syntaxRule) find(s string) []span {
	pattern := r.pattern()
	after := pattern.SubexpIndex("after")
	var found []span
	for _, match := range pattern.FindAllStringSubmatchIndex(s, -1) {
		start, end := firstGroup(match, 1)
		if after > 0 && match[2*after] >= 0 {
			end = match[2*after]
		}
		v := unquote(s, start, end)
		_, offset, isExpansion := parseExpansion(window(v.text, 0))
		if isExpansion {
			v = expansionDefault(s, v.start+offset)
		}
		if r.accepts(v.text) {
			found = append(found, v.span(r.kind))
		}
	}
	return found
}

// firstGroup returns the range of the first group from the nth on that matched something, else of the whole match.
func firstGroup(match []int, n int) (start, end int) {
	for i := 2 * n; i < len(match); i += 2 {
		if match[i] < match[i+1] {
			return match[i], match[i+1]
		}
	}
	return match[0], match[1]
}

func keyRules() []syntaxRule {
	const (
		lineBreak = `(?:\s|\\[nr])+` // perhaps escaped, inside a JSON string
		pemStart  = `-BEGIN[ A-Z0-9]*PRIVATE KEY(?: BLOCK)?-+(?:` + lineBreak + `(?:Proc-Type|DEK-Info|Version|Comment): [^\n\\]*)*(?:` + lineBreak + `)?`
		toPEMEnd  = `(?:` + lineBreak + `[\w+/=]+)*(?P<after>` + lineBreak + `-+END)`
		cutShort  = `(?:` + lineBreak + `[\w+/=]{16,})*`
	)
	return []syntaxRule{{
		kind: "private-key", keywords: "private key", accepts: isKeyBody,
		pattern: lazy.Regexp(pemStart + `([\w+/=]{16,}(?:` + toPEMEnd + `|` + cutShort + `))`),
	}, {
		kind: "telegram-bot-api-token", keywords: ":aa", accepts: looksRandom,
		pattern: lazy.Regexp(`(?:\b|bot)(\d{8,12}:AA[\w-]{30,})`),
	}, { // Mailgun's
		kind: kindAPIKey, keywords: "key-", accepts: looksGenerated,
		pattern: lazy.Regexp(`(?:^|[\s"'\x60:=])(key-[0-9a-f]{32})\b`),
	}}
}

func isKeyBody(s string) bool {
	return len(s) >= 16 && !isMasked(s) && (looksRandom(s) || !strings.Contains(s, " "))
}

func urlRules() []syntaxRule {
	const (
		user = `://[^\s:/"'<>\[]*:`
		char = `(?:[^\s"'<>\x60:]|:/?[^\s"'<>\x60/])` // of a password, which does not run into the next "://"
		// A password may hold "@" and "/". It ends at the first "@" that a clear host name follows, or else at the last.
		clearHost = `(?:[\w-]+(?:\.[\w-]+)+|[\w-]+:\d+|localhost)(?:[/?,;)\s"'\x60]|:\d|\.?$|\.\s)`
	)
	return []syntaxRule{{
		kind: kindPassword, keywords: "://&@", accepts: isURLPassword,
		pattern: lazy.Regexp(user + `(?:(` + char + `+?)@` + clearHost + `|(` + char + `+)@[\w\[$<{])`),
	}, { // a token as the user name
		kind: kindToken, keywords: "://&@", accepts: looksGenerated,
		pattern: lazy.Regexp(`://([\w.~%+-]+|[\w+/]+=+)(?::|:x-oauth-basic)?@\w`),
	}, { // Go's MySQL driver
		kind: kindPassword, keywords: "@tcp(|@unix(", accepts: isFilledIn,
		pattern: lazy.Regexp(`\w:([^\s"']+)@(?:tcp|unix)\(`),
	}, { // user:password@host, without a scheme
		kind: kindPassword, keywords: "@&:", accepts: looksLikePassword,
		pattern: lazy.Regexp(`(?:^|[\s"'\x60=(])[A-Za-z][\w.-]*:([^\s/:"'][^\s:"']*)@(?:[a-z][\w-]*(?:\.[\w-]+|:\d{2,5}\b)|(?:\d+\.){3}\d)`),
	}, { // In a query these names are not ambiguous.
		kind: kindToken, keywords: "?|#&key=|sig=|signature=|appid=|app_id=|auth=|code=|hmac=|jwt=|session=|sid=", accepts: isQueryCredential,
		pattern: lazy.Regexp(`(?i)[?&;#](?:key|sig|(?:x-amz-|x-goog-)?signature|app_?id|auth|code|hmac|jwt|session|sid)=([\w%+/=.~-]+)`),
	}, {
		kind: "webhook", keywords: "hooks.slack.com/", accepts: looksGenerated,
		pattern: lazy.Regexp(`hooks\.slack\.com/\w+/([\w/-]+)`),
	}, { // Whoever knows a webhook's address can call it.
		kind: "webhook", keywords: "hook/|hooks/&://", accepts: func(s string) bool { return looksGenerated(s) && !isDigest(s) },
		pattern: lazy.Regexp(`://\S*?/(?:web)?hooks?/(?:\d+/)?([\w-]{20,})`),
	}}
}

// isQueryCredential accepts shorter keys than a label does.
func isQueryCredential(s string) bool {
	isShortKey := len(s) >= 10 && consistsOf(s, isAlphanumeric) && len(splitName(s)) > 4 && looksRandom(s)
	return isShortKey || looksGenerated(s)
}

// isURLPassword tells a password from a port and a path with an "@" in it, as in host:8080/users/@me.
func isURLPassword(s string) bool {
	port := leading(s, isDigit)
	rest := s[len(port):]
	isBase64 := strings.HasSuffix(rest, "=") || isJumbled(rest)
	isPortAndPath := len(port) >= 2 && len(port) <= 5 && startsWith(rest, oneOf("/?,")) && !isBase64
	return !isPortAndPath && isFilledIn(s)
}

func headerRules() []syntaxRule {
	return []syntaxRule{{
		kind: kindToken, keywords: "authorization", accepts: isHeaderCredential,
		pattern: lazy.Regexp(`(?i)authorization["'\]]*[ \t]*[:=,]?[ \t]*["'\x60]?(?:bearer|basic|token|bot|api-?key|key|ssws|oauth|negotiate)[ \t]+(\$\{[^\s}]+|[\w.~+/=|:-]+)`),
	}, {
		kind: kindToken, keywords: "bearer ", accepts: looksGenerated,
		pattern: lazy.Regexp(`(?i)\bbearer ([\w.~+/=-]+)`),
	}, {
		kind: kindToken, keywords: "cookie", accepts: looksGenerated,
		pattern: lazy.Regexp(`(?i)cookie\b[^\n]*?(?:sess|sid|auth)[\w.-]*=([\w.%+/=:-]+)`),
	}}
}

func isHeaderCredential(s string) bool {
	isShortBase64 := len(s) >= 8 && has(s, isUpper) && looksRandom(s) && isLiteral(s)
	return isShortBase64 || looksGenerated(s) || looksLikePassword(s)
}

func commandRules() []syntaxRule {
	const (
		argument  = `("[^"\n]+"|'[^'\n]+'|[^\s"'\x60-][^\s"'\x60]*)` // one shell word
		arguments = `(?:[ \t]+[^\s|;&]+|[ \t]*\\\n)*?[ \t]+`         // whatever comes before it in the command
	)
	password := func(words keywords, pattern string) syntaxRule {
		return syntaxRule{kind: kindPassword, keywords: words, accepts: isPasswordArgument, pattern: lazy.Regexp(pattern)}
	}
	return []syntaxRule{
		password("curl & -", `\bcurl`+arguments+`(?:-[a-zA-Z]*u|--user)[ =]?["']?[^\s:"']+:([^\s"'\x60]+)`),
		password("mysql|mariadb& -p", `\b(?:mysql|mariadb)[\w-]*`+arguments+
			`-p("[^"\n]+"|'[^'\n]+'|[^\s"'\x60\d][^\s"'\x60]{2,}|\d[^\s"'\x60:]{3,}(?P<after>\s|$))`),
		password("sshpass| login |mongo& -p",
			`\b(?:sshpass[ \t]+|(?:(?:docker|podman|az|oc|cf|registry) login|mongo(?:sh|dump|restore))`+arguments+`)-p[ \t]*`+argument),
		password("redis-cli", `\bredis-cli`+arguments+`-a[ \t]+`+argument),
		password("7z& -p", `\b7za?`+arguments+`-p`+argument),
		password("ssh-keygen", `\bssh-keygen`+arguments+`-N[ \t]+`+argument),
		password("smbclient|rpcclient", `\b(?:smb|rpc)client`+arguments+`-U[ \t]*["']?[^\s%]+%([^\s"'\x60]+)`),
		password("rabbitmqctl", `\brabbitmqctl (?:add_user|change_password) \S+ `+argument),
		password("net user & /add", `\bnet user \S+ `+argument+` /add`),
		password("sqlcmd|zip |mosquitto_& -p", `\b(?:sqlcmd|zip|unzip|mosquitto_[ps]ub)`+arguments+`-P[ \t]*`+argument), //nolint:misspell // the MQTT broker's name
		password("ldap& -w", `\bldap[a-z]+`+arguments+`-w[ \t]+`+argument),
		password("htpasswd", `\bhtpasswd +-[a-zA-Z]*b[a-zA-Z]* +(?:\S*[./]\S* +)?[\w-]+ +`+argument),
		password("sudo -s|-stdin|chpasswd", `\becho +(?:-n +)?(?:["']?\w+:)?`+argument+`["']? *\|[^\n|]*(?:sudo -S|--password-stdin|chpasswd)`),
		password("sqlplus ", `\bsqlplus +(?:-\w+ +)*\w+/([^\s@]+)`),
		password("convertto-securestring ", `(?i)ConvertTo-SecureString (?:-String )?("[^"\n]+"|'[^'\n]+')`),
		password(":5432:", `(?m):5432:[\w*-]+:[\w*-]+:(\S+)`), // a line of .pgpass
		{ // Redis's command
			kind: kindPassword, keywords: "auth ", accepts: looksLikePassword,
			pattern: lazy.Regexp(`(?m)(?:^|> )AUTH (\S+)$`),
		},
		{ // a token as the user name
			kind: kindToken, keywords: "curl & -", accepts: looksGenerated,
			pattern: lazy.Regexp(`\bcurl` + arguments + `(?:-u|--user)[ =]?["']?([\w-]+):["'\s]`),
		},
	}
}

func isPasswordArgument(s string) bool {
	isPortMapping := strings.Contains(s, ":") && consistsOf(s, or(isDigit, ":."))
	return !isPortMapping && isLiteral(s)
}

func codeRules() []syntaxRule {
	const quoted = `("[^"\n]+"|'[^'\n]+')`
	return []syntaxRule{{
		kind: kindPassword, keywords: "identified &user|grant", accepts: isLiteral,
		pattern: lazy.Regexp(`(?i)\bidentified (?:with \w+ )?by ` + quoted),
	}, { // auth=("user", "password")
		kind: kindPassword, keywords: "auth|credential|login&(",
		accepts: func(s string) bool { return isLiteral(s) && !mentionsSecret(s) || looksLikePassword(s) },
		pattern: lazy.Regexp(`(?i)(?:auth ?= ?|basic_?auth\w*|credentials?|\.login)\(["'][^"'\n]*["'], *` + quoted + `\)`),
	}, { // JDBC's getConnection(url, "user", "password")
		kind: kindPassword, keywords: "getconnection(", accepts: isLiteral,
		pattern: lazy.Regexp(`getConnection\([^,\n]+, *[^,\n]+, *` + quoted + `\)`),
	}, {
		kind: kindPassword, keywords: "bcrypt.|argon2.", accepts: looksLikePassword,
		pattern: lazy.Regexp(`(?:bcrypt|argon2)\.(?:hash|compare|check|Generate)\w*\((?:b|\[\]byte\()?` + quoted),
	}}
}

func phraseRules() []syntaxRule {
	const (
		loginWord = `\b(?:log(?:s|ged)? ?(?:in|on|into)|sign ?in|cred(?:ential)?s?|account|basic auth|authenticate|user(?:name)?(?:(?: ?/ ?|:| and )pass(?:word)?)?)\b`
		toUser    = `(?:[ \t]+[^\s:]+){0,5}?(?::|[ \t](?:with|as|is|are|using))[ \t]+(?:user(?:name)? )?["'\x60]?[a-z][\w.@+-]*["'\x60]?`
		word      = `(\x60[^\x60\n]+\x60|[^\s"'\x60/][^\s"'\x60]*)`

		otherLanguages = "passwort|kennwort|contraseña|mot de passe|senha|wachtwoord|lösenord|passord|adgangskode|salasana|hasło|heslo|jelszó|parola|" +
			"密码|密碼|パスワード|비밀번호"
	)
	return []syntaxRule{{ // "log in with alice / s3cret!", "credentials: admin:s3cret!"
		kind: kindPassword, keywords: "/|:&login|log in|logs in|log on|sign in|signin|cred|account|auth|user", accepts: looksLikePassword,
		pattern: lazy.Regexp(`(?i)` + loginWord + toUser + `(?:(?: / |:)` + word + `|/([^\s"'\x60/]+))(?:[\s"'\x60]|$)`),
	}, { // "log in as admin with S3cret!x"
		kind: kindPassword, keywords: "log in|log on|login|sign in& with | using ", accepts: isUnmistakable,
		pattern: lazy.Regexp(`(?i)\b(?:log ?(?:in|on|into)|sign in)\b[^\n.]*? (?:with|using) (\S+)`),
	}, { // "sign in with alice and S3cret!x"
		kind: kindPassword, keywords: "log in|log on|login|sign in& and ", accepts: isUnmistakable,
		pattern: lazy.Regexp(`(?i)\b(?:log ?(?:in|on|into)|sign in)\b[^\n.]*? (?:with|using|as) \S+ and (\S+)`),
	}, {
		kind: kindPassword, keywords: "password & from & to ", accepts: looksLikePassword,
		pattern: lazy.Regexp(`(?i)password (?:was |has been )?(?:changed |rotated )?from \S+ to (\S+)`),
	}, { // "use s3cret! as the password", "s3cret! is the admin password"
		kind: kindPassword, keywords: "password|passphrase& as | is the | for the ", accepts: looksLikePassword,
		pattern: lazy.Regexp(`(?i)(?:(?:use|using|enter|type|with|try) (\S+) (?:as|for)|(\S+) is) (?:the|its|your|our|my)(?: [\w'-]+){0,2} pass(?:word|phrase)` +
			`(?:[.,;:]|$|\n| (?:for|on|to|when|and|everywhere|here|there|in|at|if)\b)`),
	}, { // Keywords are lower-cased in ASCII only, so the Russian one lacks its first letter.
		kind: kindPassword, keywords: otherLanguages + "|ароль", accepts: looksLikePassword,
		pattern: lazy.Regexp(`(?i)(?:` + otherLanguages + `|пароль)(?:et|en)?(?:(?: \S+){0,3}? (?:ist|lautet|es|est|é|è|is|är|er|on|to|je) |(?: \S+){0,3}? ?[:=：是为為は는] ?)([!-~]+)`),
	}, {
		kind: "seed-phrase", keywords: "mnemonic|seed phrase|seed words|recovery phrase",
		accepts: func(s string) bool { return !containsAny(s+" ", " the ", " and ", " for ", " are ", " with ") },
		pattern: lazy.Regexp(`(?i:mnemonic|seed (?:phrase|words)|recovery phrase)(?: \w+){0,3}?(?: is|["']? ?[:=])[\s:"'\x60]*([a-z]{3,8}(?: [a-z]{3,8}){11,23})\b`),
	}}
}
