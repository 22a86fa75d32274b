package anchor

import (
	"slices"
	"strings"
	"testing"
)

func TestTraceFindsTheChangeThatMatters(t *testing.T) {
	r := newRepository(t, files{"net.py": "POOL_SIZE = 8\nPORT = 80\n"})
	fact := r.anchor(Fact{Text: "POOL_SIZE is 8"})
	expect := func(subject string, uncommitted bool, lines ...string) {
		t.Helper()
		change, err := r.judge(fact).Trace()
		r.check(err)
		if !change.Seen || change.Commit.Subject() != subject || change.Uncommitted != uncommitted || !slices.Equal(change.Lines, lines) {
			t.Errorf("got %+v, want %q with %q", change, subject, lines)
		}
	}

	r.commit("Use TLS", files{"net.py": "POOL_SIZE = 8\nPORT = 443\n"})
	r.write(files{"net.py": "POOL_SIZE = 32\nPORT = 443\n"})
	expect("", true, "- POOL_SIZE = 8", "+ POOL_SIZE = 32")

	r.commit("Widen the pool", nil)
	r.commit("Change the port", files{"net.py": "POOL_SIZE = 32\nPORT = 8443\n"})
	expect("Widen the pool", false, "- POOL_SIZE = 8", "+ POOL_SIZE = 32")

	r.commit("Rename", files{"net.py": "", "pool.py": "POOL_SIZE = 32\nPORT = 8443\n"})
	r.commit("Drop the pool", files{"pool.py": ""})
	expect("Drop the pool", false, "- POOL_SIZE = 32")
}

func TestACheckoutThatIsBehindHasNotSeenTheCode(t *testing.T) {
	r := newRepository(t, files{"net.py": "POOL_SIZE = 8\n"})
	r.commit("Widen the pool", files{"net.py": "POOL_SIZE = 32\n"})
	fact := r.anchor(Fact{Text: "POOL_SIZE is 32"})
	r.git("switch", "--quiet", "--detach", "HEAD~")
	change, err := r.judge(fact).Trace()
	r.check(err)
	if change.Seen {
		t.Errorf("got %+v", change)
	}
}

func TestNoSecretIsQuoted(t *testing.T) {
	const secret = "Pq7x9Lm2Zt4w"
	key := "-----BEGIN RSA " + "PRIVATE KEY-----\nMIIEowIBAAKCAQEAx7Vq9ZkT3mLp0RbW2nYc7HdJ5sFa0GeU4iOq" + secret + "\n-----END RSA PRIVATE KEY-----"
	for _, c := range []struct{ fact, path, source, value string }{
		{"SIGNING_KEY is a placeholder in development", "conf.py", "SIGNING_KEY = \"\"\"\nunset\n\"\"\"\n", key},
		{"MAIL_LOGIN holds the mail settings", "conf.py", "MAIL_LOGIN = dict(\n    password=\n        \"unset\",\n)\n", secret},
		{"env.value is `unset`", "app.yml", "env:\n  - name: DB_PASSWORD\n    value: unset\n", secret},
		{"mail.api_key is `unset`", "app.yml", "mail:\n  api_key: unset\n", "wJalr7XUtnFEMI+" + secret},
	} {
		withSecret := strings.Replace(c.source, "unset", c.value, 1)
		for _, edit := range [][2]string{{c.source, withSecret}, {withSecret, c.source}} {
			r := newRepository(t, files{c.path: edit[0]})
			fact := r.anchor(Fact{Text: c.fact, Files: []string{c.path}})
			r.write(files{c.path: edit[1]})
			v := r.judge(fact)
			if v.Level == Holds {
				t.Errorf("%q is not marked", c.fact)
				continue
			}
			change, err := v.Trace()
			r.check(err)
			if mark := v.Reason + strings.Join(change.Lines, "\n"); strings.Contains(mark, secret) || !strings.Contains(mark, "[REDACTED:") {
				t.Errorf("%q is marked with %q", c.fact, mark)
			}
		}
	}
}

func TestAFileThatGitHasComeToIgnoreIsNotQuoted(t *testing.T) {
	r := newRepository(t, files{"local.toml": "db_host = \"localhost\"\n"})
	fact := r.anchor(Fact{Text: "db_host is `localhost`", Files: []string{"local.toml"}})
	r.git("rm", "--quiet", "--cached", "local.toml")
	r.commit("Keep the settings out of git", files{".gitignore": "local.toml\n", "local.toml": "db_host = \"vault.internal\"\n"})

	v := r.judge(fact)
	change, err := v.Trace()
	r.check(err)
	if v.Level != Stale || v.Reason != "db_host in local.toml has changed" || len(change.Lines) > 0 {
		t.Errorf("got level %d, %q, with %q", v.Level, v.Reason, change.Lines)
	}
}

func TestALossIsToldOfTheFileAsItIsNowNamed(t *testing.T) {
	r := newRepository(t, files{"net.py": "POOL_SIZE = 8\nPORT = 80\n"})
	fact := r.anchor(Fact{Text: "POOL_SIZE is 8"})
	r.commit("Rename", files{"net.py": "", "pool.py": "POOL_SIZE = 8\nPORT = 80\n"})
	r.commit("Drop the pool", files{"pool.py": "PORT = 80\n"})
	if v := r.judge(fact); v.Reason != "POOL_SIZE is gone from pool.py" {
		t.Errorf("got %q", v.Reason)
	}
}
