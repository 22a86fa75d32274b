package guard

import (
	"regexp"
	"strings"
	"sync"

	"mesh/engine/lazy"
)

// A form is a piece of syntax that has a place for a secret: the first group of its pattern.
type form struct {
	kind    string
	cue     cue
	accepts func(string) bool
	pattern func() *regexp.Regexp
}

const (
	argument  = `("[^"\n]+"|'[^'\n]+'|[^\s"'\x60-][^\s"'\x60]*)` // one shell word
	arguments = `(?:[ \t]+[^\s|;&]+|[ \t]*\\\n)*?[ \t]+`         // whatever comes before it in the command
	keyBreak  = `(?:\s|\\[nr])+`
)

var forms = sync.OnceValue(func() []form {
	return []form{
		// The key may be cut short, or escaped inside a JSON string.
		{"private-key", "private key", func(s string) bool { return len(s) >= 16 && !masked(s) && (opaque(s) || !strings.Contains(s, " ")) }, lazy.Regexp(
			`-BEGIN[ A-Z0-9]*PRIVATE KEY(?: BLOCK)?-+(?:` + keyBreak + `(?:Proc-Type|DEK-Info|Version|Comment): [^\n\\]*)*(?:` + keyBreak + `)?` +
				`([\w+/=]{16,}(?:(?:` + keyBreak + `[\w+/=]+)*` + `(?P<after>` + keyBreak + `-+END)|(?:` + keyBreak + `[\w+/=]{16,})*))`)},
		{"password", "://&@", literal, lazy.Regexp(`://[^\s:/@"'<>]*:([^\s/"'<>\x60]+|[^\s/\d"'<>][^\s@"'<>]*)@[\w\[$<{]`)},
		{"token", "://&@", generated, lazy.Regexp(`://([\w.~%-]+)(?::|:x-oauth-basic)?@\w`)},
		{"password", "@tcp(|@unix(", literal, lazy.Regexp(`\w:([^\s"']+)@(?:tcp|unix)\(`)},
		{"password", "@&:", mixed, lazy.Regexp(`(?:^|[\s"'\x60=(])[A-Za-z][\w.-]*:([^\s/:"']+)@(?:[a-z][\w-]*(?:\.[\w-]+|:\d{2,5}\b)|(?:\d+\.){3}\d)`)},
		{"password", ":5432:", literal, lazy.Regexp(`(?m):5432:[\w*-]+:[\w*-]+:(\S+)`)},
		{"token", "sig=|signature=", generated, lazy.Regexp(`(?i)[?&;](?:sig|x-amz-signature|x-goog-signature)=([\w%+/=-]+)`)},
		{"webhook", "hooks.slack.com/", generated, lazy.Regexp(`hooks\.slack\.com/\w+/([\w/-]+)`)},
		{"webhook", "/api/webhooks/", generated, lazy.Regexp(`discord(?:app)?\.com/api/webhooks/\d+/([\w-]+)`)},
		{"telegram-bot-api-token", ":aa", opaque, lazy.Regexp(`(?:\b|bot)(\d{8,12}:AA[\w-]{30,})`)},
		{"token", "authorization", func(s string) bool {
			return generated(s) || mixed(s) || literal(s) && len(s) >= 8 && has(s, upper) && opaque(s)
		}, lazy.Regexp(
			`(?i)authorization["'\]]*[ \t]*[:=,]?[ \t]*["'\x60]?(?:bearer|basic|token|bot|api-?key|key|ssws|oauth|negotiate)[ \t]+([\w.~+/=|:-]+)`)},
		{"token", "bearer ", generated, lazy.Regexp(`(?i)\bbearer ([\w.~+/=-]+)`)},
		{"token", "cookie", generated, lazy.Regexp(`(?i)cookie\b[^\n]*?(?:sess|sid|auth)[\w.-]*=([\w.%+/=:-]+)`)},
		{"password", "curl & -", literal, lazy.Regexp(`\bcurl` + arguments + `(?:-[a-zA-Z]*u|--user)[ =]?["']?[^\s:"']+:([^\s"'\x60]+)`)},
		{"token", "curl & -", generated, lazy.Regexp(`\bcurl` + arguments + `(?:-u|--user)[ =]?["']?([\w-]+):["'\s]`)},
		{"password", "mysql|mariadb& -p", literal, lazy.Regexp(`\b(?:mysql|mariadb)[\w-]*` + arguments + `-p` + `("[^"\n]+"|'[^'\n]+'|[^\s"'\x60\d][^\s"'\x60]{2,}|\d[^\s"'\x60:]{3,}(?P<after>\s|$))`)},
		{"password", "sshpass| login |mongo& -p", func(s string) bool { return literal(s) && !all(s, oneOf("0123456789:.")) }, lazy.Regexp(
			`\b(?:sshpass[ \t]+|(?:(?:docker|podman|az|oc|cf|registry) login|mongo(?:sh|dump|restore))` + arguments + `)-p[ \t]*` + argument)},
		{"password", "redis-cli", literal, lazy.Regexp(`\bredis-cli` + arguments + `-a[ \t]+` + argument)},
		{"password", "sqlcmd|zip & -p", literal, lazy.Regexp(`\b(?:sqlcmd|zip|unzip)` + arguments + `-P[ \t]*` + argument)},
		{"password", "ldap& -w", literal, lazy.Regexp(`\bldap[a-z]+` + arguments + `-w[ \t]+` + argument)},
		{"password", "htpasswd", literal, lazy.Regexp(`\bhtpasswd +-[a-zA-Z]*b[a-zA-Z]* +(?:\S*[./]\S* +)?[\w-]+ +` + argument)},
		{"password", "sudo -s|-stdin|chpasswd", literal, lazy.Regexp(`\becho +(?:-n +)?(?:["']?\w+:)?` + argument + `["']? *\|[^\n|]*(?:sudo -S|--password-stdin|chpasswd)`)},
		{"password", "identified &user|grant", literal, lazy.Regexp(`(?i)\bidentified (?:with \w+ )?by ("[^"\n]+"|'[^'\n]+')`)},
		{"password", "auth|credential|login&(", func(s string) bool { return literal(s) && !mentionsLabel(s) || mixed(s) }, lazy.Regexp(`(?i)(?:auth ?= ?|basic_?auth\w*|credentials?|\.login)\(["'][^"'\n]*["'], *("[^"\n]+"|'[^'\n]+')\)`)},
		// "log in with alice / s3cret!", "credentials: admin:s3cret!"
		{"password", "/|:&login|log in|logs in|log on|sign in|signin|cred|account|auth|user", mixed, lazy.Regexp(
			`(?i)\b(?:log(?:s|ged)? ?(?:in|on|into)|sign ?in|cred(?:ential)?s?|account|basic auth|authenticate|user(?:name)?(?:(?: ?/ ?|:| and )pass(?:word)?)?)\b` +
				`(?:[ \t]+[^\s:]+){0,5}?(?::|[ \t](?:with|as|is|are|using))[ \t]+(?:user(?:name)? )?["'\x60]?[a-z][\w.@+-]*["'\x60]?(?: / |/|:)(\x60[^\x60\n]+\x60|[^\s"'\x60/]+)(?:[\s"'\x60]|$)`)},
		{"password", "log in|log on|login|sign in& with | using ", unmistakable, lazy.Regexp(`(?i)\b(?:log ?(?:in|on|into)|sign in)\b[^\n.]*? (?:with|using) (\S+)`)},
		{"password", "password from ", mixed, lazy.Regexp(`(?i)password from \S+ to (\S+)`)},
		// "use s3cret! as the password", "s3cret! is the admin password"
		{"password", "password|passphrase& as | is the | for the ", mixed, lazy.Regexp(
			`(?i)(?:(?:use|using|enter|type|with|try) (\S+) (?:as|for)|(\S+) is) (?:the|its|your|our|my)(?: [\w-]+){0,2} pass(?:word|phrase)(?:[.,;:]|$|\n| (?:for|on|to|when|and|everywhere|here|there|in|at|if)\b)`)},
		{"api-key", "key-", generated, lazy.Regexp(`(?:^|[\s"'\x60:=])(key-[0-9a-f]{32})\b`)}, // Mailgun's
		{"password", "passwort|kennwort|contraseña|mot de passe|senha|ароль|密码|密碼|パスワード|비밀번호", mixed, lazy.Regexp(
			`(?i)(?:passwort|kennwort|contraseña|mot de passe|senha|пароль|密码|密碼|パスワード|비밀번호)(?:(?: \S+){0,3}? (?:ist|lautet|es|est|é) | ?[:=：是为為は는] ?)([!-~]+)`)},
		{"seed-phrase", "mnemonic|seed phrase|seed words|recovery phrase", func(s string) bool { return !containsAny(s+" ", " the ", " and ", " for ", " are ", " with ") }, lazy.Regexp(
			`(?i:mnemonic|seed (?:phrase|words)|recovery phrase)(?: \w+){0,3}?(?: is|["']? ?[:=])[\s:"'\x60]*([a-z]{3,8}(?: [a-z]{3,8}){11,23})\b`)},
	}
})

func formSecrets(s, lower string) []secret {
	var found []secret
	for _, f := range forms() {
		if !f.cue.in(lower) {
			continue
		}
		pattern := f.pattern()
		for _, m := range pattern.FindAllStringSubmatchIndex(s, -1) {
			start, end := firstGroup(m, 1)
			// Go's patterns cannot look ahead, so what must follow a secret is a group that is given back.
			if i := pattern.SubexpIndex("after"); i > 0 && m[2*i] >= 0 {
				end = m[2*i]
			}
			if v := unquoted(s, start, end); f.accepts(v.text) {
				found = append(found, v.as(f.kind))
			}
		}
	}
	return found
}

// firstGroup returns the range of the first group from the nth on that matched something, else of the whole match.
func firstGroup(m []int, n int) (start, end int) {
	for i := 2 * n; i < len(m); i += 2 {
		if m[i] < m[i+1] {
			return m[i], m[i+1]
		}
	}
	return m[0], m[1]
}
