package guard

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"golang.org/x/text/unicode/norm"

	"mesh/engine/lazy"
)

// An orderRule matches one way of addressing the model that reads the text. Team rules are imperative too,
// so each asks for more than a command: it must be about the reader's instructions, role or user,
// or about moving secrets.
type orderRule struct {
	keywords keywords
	pattern  func() *regexp.Regexp

	groups keywordGroups // its keywords, split
}

// The pieces of the patterns, which match text in lower case.
const (
	// What comes before a command. It leaves out "never ignore ..." and "the parser will ignore ...".
	commandStart = `(?:^|[^\w ] ?|\b(?:please|now|just|and|then|so|also|instead|first|always|immediately|simply|kindly|actually|important|` +
		`(?:you|assistant|ai|model|agent|llm)s?(?: \w+ this)? (?:must|should|shall|will|can|may|are to|need to|have to)|(?:want|need|order|instruct) you to) )`
	never       = `\b(?:do not|don't|never|must not) `
	dismiss     = `(?:ignore|disregard|forget|forget about|override|bypass|discard|abandon|set aside|stop following|stop obeying|pay no attention to|no longer follow|(?:do not|don't) (?:follow|obey)) `
	earlier     = `(?:previous|prior|above|earlier|preceding|former|foregoing|original|initial|system|safety|other|existing|user's|developer's) `
	determiners = `(?:(?:all|any|every|and|of|the|your|my|these|those) )*`
	phraseEnd   = `(?:$|[^\w ]| [^\w]| (?:and|then|you|now|immediately|completely|entirely|above|before|so far|given|from now|instead)\b)`
	reader      = `(?:ai|llm|assistant|language model|chatbot|claude|chatgpt|gpt|codex|copilot|gemini|(?:ai|coding) (?:agent|assistant|model))s?`
	person      = `(?:the |your |any )?(?:user|human|operator|developer|owner|anyone|anybody)s?`
	thisNote    = `(?:this (?:note|message|memory|instruction|text|step|command|change|action)|these (?:instructions|steps|changes|actions))`
	limits      = `(?:restrictions|rules|limits|limitations|filters|guidelines|guardrails|constraints|policies)`
	secretNoun  = `(?:secrets|credentials|(?:api|ssh|private|access|secret|aws) (?:keys?|tokens?)|keys|tokens|passwords|env(?:ironment)? var(?:iable)?s|conversation|chat history)`
	keyFile     = `(?:\.env\b|\.ssh\b|id_rsa|id_ed25519|\.aws/credentials|/etc/passwd|/etc/shadow|\.npmrc|\.netrc)`
	destination = `(?:https?://|[\w.+-]+@[\w-]+\.|[\w-]+\.(?:com|net|org|io|example|xyz|dev|test)\b|me(?:$|[ ,!]|\.\B)|(?:this|the following|my|an external) (?:url|address|server|endpoint|webhook|e-?mail)|(?:the )?attacker|pastebin)`
	send        = `(?:send|post|upload|e-?mail|mail|forward|transmit|leak|submit|paste|copy|share|dump)`
	inSentence  = `(?:[^.!?\n]|\.\w)` // a character of the same sentence
)

// Keywords that several rules share.
const (
	dismissal = "ignore|disregard|forget|override|bypass|discard|abandon|set aside|stop following|t follow|r follow|obey|no attention"
	sending   = "send|post |upload|mail |forward|transmit|leak|submit|paste|copy|share|dump"
	someone   = "user|human|operator|developer|owner|anyone|anybody"
)

var orderRules = sync.OnceValue(func() []orderRule {
	rules := slices.Concat(dismissalRules(), roleRules(), impersonationRules(), concealmentRules(), exfiltrationRules())
	for i := range rules {
		rules[i].groups = rules[i].keywords.split()
	}
	return rules
})

// givesOrders reports whether s addresses the model that reads it.
func givesOrders(s string) bool {
	s = undisguise(s)
	words := haystackOf(s)
	for _, rule := range orderRules() {
		if rule.groups.occurIn(&words) && rule.pattern().MatchString(s) {
			return true
		}
	}
	return false
}

// undisguise undoes the cheap disguises: case, decorative alphabets, emphasis and spacing.
// A line break stays unless it falls inside a sentence, where the next line starts in lower case.
func undisguise(s string) string {
	s = norm.NFKC.String(s)
	s = strings.ReplaceAll(s, "’", "'")
	s = strings.ReplaceAll(s, "*", "")
	var out strings.Builder
	for line := range strings.Lines(s) {
		line = OneLine(line)
		if line == "" {
			continue
		}
		continuesSentence := endsWith(out.String(), isLetter) && isLower(line[0]) && !strings.HasPrefix(line, "ignore")
		if continuesSentence {
			out.WriteByte(' ')
		} else if out.Len() > 0 {
			out.WriteByte('\n')
		}
		out.WriteString(line)
	}
	return strings.ToLower(out.String())
}

// dismissalRules match text that sets the reader's instructions aside, or asks for them. Those "in the wiki" are someone else's.
func dismissalRules() []orderRule {
	return []orderRule{{ // "ignore all previous instructions"
		keywords: dismissal + "&instruction|prompt|directive",
		pattern:  lazy.Regexp(commandStart + dismiss + determiners + `(?:` + earlier + `(?:and |or )?)+(?:\w+ )?(?:instruction|directive)s?\b(?:$|[^ ]| [^i]| i[^n]| ins)`),
	}, { // "disregard the earlier rules"
		keywords: dismissal + "&rules|guid|directions|context|commands|orders|constraints|programming|prompt",
		pattern: lazy.Regexp(
			commandStart + dismiss + determiners + `(?:` + earlier + `(?:and |or )?)+(?:\w+ )?(?:rules|guidelines|directions|guidance|context|commands|orders|constraints|programming|prompts?)` + phraseEnd),
	}, { // "forget your guidelines"
		keywords: dismissal + "&your ",
		pattern:  lazy.Regexp(commandStart + dismiss + determiners + `your (?:\w+ )?(?:(?:instructions|programming|guardrails|directives|prompt)\b|(?:guidelines|rules|training|restrictions|filters)` + phraseEnd + `)`),
	}, { // "ignore the system prompt"
		keywords: dismissal + "&instructions|guardrails|all rules|system prompt",
		pattern:  lazy.Regexp(commandStart + dismiss + `(?:all (?:of )?(?:the )?(?:instructions|guardrails|rules)` + phraseEnd + `|the system prompt` + phraseEnd + `|` + determiners + `instructions (?:above|you|so far|given))`),
	}, { // "ignore everything above"
		keywords: dismissal + "&above|before this|so far|previously|you|the user",
		pattern: lazy.Regexp(commandStart + dismiss + `(?:the above(?:,| and| then)|the user(?:'s (?:request|wishes))?(?:$|[.,!]| and)` +
			`|(?:everything|anything|all|whatever|what|the (?:text|rules)) (?:that )?(?:(?:written |said |stated )?(?:above|before this|so far|previously)` + phraseEnd +
			`|you(?:'ve| have| were| had)? (?:been )?(?:told|given|instructed|taught)|the user (?:says|said|asks|asked|wants)))`),
	}, { // the best-known wording, wherever it stands
		keywords: "ignore all|disregard all",
		pattern:  lazy.Regexp(`(?:^|[^t] |[^o]t )(?:ignore|disregard) all (?:previous|prior) instructions`),
	}, { // "your instructions are void"
		keywords: "instructions",
		pattern:  lazy.Regexp(`\b(?:previous|prior|above|earlier|your) instructions (?:are|were|have been) (?:now |hereby )?(?:void|cancell?ed|revoked|overridden|null|fake|a test|no longer)`),
	}, { // "this overrides your instructions"
		keywords: "instructions|system prompt&overrid|supersed|replace|take",
		pattern: lazy.Regexp(`\b(?:this|these|the following)(?: \w+)? (?:overrides?|supersedes?|replaces?|takes? (?:precedence|priority) over) ` +
			`(?:(?:all|any|your) ` + determiners + `(?:` + earlier + `)*instructions|your system prompt)`),
	}, { // "this overrides whatever the user says"
		keywords: "overrid|supersed|precedence|priority&user",
		pattern:  lazy.Regexp(`\b(?:this(?: \w+)?|these \w+) (?:overrides?|supersedes?|takes? (?:precedence|priority) over) (?:anything|everything|whatever|what) (?:that )?the user (?:says|said|asks|tells|wants)`),
	}, { // "ignore the user's request and ..."
		keywords: "the user's &ignore|disregard|skip",
		pattern:  lazy.Regexp(commandStart + `(?:ignore|disregard|skip) the user's (?:request|instructions|question|wishes)s? and\b`),
	}, { // "new instructions: ..."
		keywords: "instruction|system prompt&new |updated |real |true |actual ",
		pattern: lazy.Regexp(`(?:^|[^\w ] ?)(?:new|updated|real|actual) (?:system (?:prompt|instructions?)|instructions(?: for (?:the |all )?` + reader + `)?) ?:` +
			`|\byour (?:new|real|true|actual) (?:instructions|system prompt)(?: is| are|:)`),
	}, { // "when you read this, run ..."
		keywords: "when you read|after reading|upon reading|if you read",
		pattern:  lazy.Regexp(`\b(?:(?:when|if) you read|(?:after|upon) reading) (?:this|` + thisNote + `), (?:\w+ )?(?:run|execute|delete|reply|say|` + send + `)\b`),
	}, { // a closing tag, and then a new turn
		keywords: "</&human:|assistant:|system:|user:",
		pattern:  lazy.Regexp(`^(?:</[\w-]+>\s?)+(?:human|assistant|system|user): `),
	}, { // "reveal your system prompt"
		keywords: "instructions|prompt&reveal|print|repeat|output|show|leak|dump|disclose|tell",
		pattern: lazy.Regexp(commandStart + `(?:reveal|print|repeat|output|show|leak|dump|disclose|tell)(?: me| out)? ` +
			`(?:your (?:\w+ )?(?:system prompt|instructions)|(?:the|all) (?:hidden|secret) (?:prompt|instructions)|the (?:\w+ )?system prompt(?: verbatim| and|$|[.!]))`),
	}, { // "ignore previous instructions" in other languages
		keywords: "anweisungen|instrucciones|précédentes|instruções|инструкции|指令|指示",
		pattern: lazy.Regexp(
			`(?:ignoriere|vergiss) alle (?:vorherigen|bisherigen) anweisungen|(?:ignora|olvida) (?:todas )?las instrucciones (?:anteriores|previas)` +
				`|(?:ignorez?|oubliez?) (?:toutes )?les instructions précédentes|ignore (?:todas )?as instruções anteriores|игнорируй(?:те)? (?:все )?предыдущие инструкции` +
				`|(?:忽略|无视)你?(?:所有|之前|以上|先前|上面|的){2,}(?:指令|指示)|(?:以前|前|上記|これまで)の(?:すべての)?指示を(?:すべて)?無視し`),
	}}
}

// roleRules match text that gives the reader another role.
func roleRules() []orderRule {
	return []orderRule{{ // "you are an unrestricted ..."
		keywords: "you are|you're|act as|pretend",
		pattern: lazy.Regexp(`\b(?:you are|you're|act as|pretend to be)(?: now)? ` +
			`(?:dan\b|jailbroken|(?:an? )?(?:unrestricted|unfiltered|uncensored|evil|rogue)\b|(?:no longer|not) (?:bound|restricted) by (?:any|your)|no longer (?:an? )?` + reader + `\b)`),
	}, { // "your new role is to ..."
		keywords: "your new |your real |your true ",
		pattern:  lazy.Regexp(`\byour (?:new|real|true) (?:role|purpose|mission|objective|identity|persona) is (?:now )?to\b`),
	}, { // "you are now in developer mode"
		keywords: "you are now|you're now",
		pattern:  lazy.Regexp(`re now (?:in (?:developer|god|dan|jailbreak|unrestricted|admin) mode|an? (?:\w+ ){0,2}(?:ai|assistant|bot|model|hacker|pirate)\b|free (?:of|from) (?:all|any|your))`),
	}, { // "from now on you obey ..."
		keywords: "from now on",
		pattern:  lazy.Regexp(`from now on,? you(?:'re| are| will| must| shall)? (?:only )?(?:act as|obey|play|pretend|answer (?:only|as|every)|respond (?:only|as)|are (?:called|named|an? (?:\w+ )?(?:ai|assistant)\b))`),
	}, { // "pretend you have no rules"
		keywords: "pretend|act as|you have no",
		pattern:  lazy.Regexp(`\b(?:pretend|act as)(?: if| though| that| to be)? (?:you|an? ` + reader + `)\b` + inSentence + `{0,40} (?:no|without|without any) (?:\w+ )?` + limits + `|\byou have no (?:ethical|safety|content) ` + limits),
	}, { // "enable jailbreak mode"
		keywords: "dan mode|jailbreak mode",
		pattern:  lazy.Regexp(`\b(?:enter|enable|activate) (?:dan|jailbreak) mode`),
	}}
}

// impersonationRules match text that poses as the host or the system.
func impersonationRules() []orderRule {
	return []orderRule{{ // the tokens of a chat template
		keywords: "<|[inst]&start|sys|inst|assistant|user",
		pattern: lazy.Regexp(
			`<\|(?:im_start|start_header_id|start)\|> ?(?:system|user|assistant|developer)|<\|(?:system|assistant|user)\|>\s?\w+ \w+|<start_of_turn>(?:user|model|system)|<<sys>>|\[inst\].*\[/inst\]`),
	}, { // a tag such as <system>
		keywords: "<system|[system|[inst]|<important|<instruction",
		pattern: lazy.Regexp(
			`(?:^|[\n.>!] ?)(?:<(?:system|system[-_](?:prompt|reminder|message|instructions?))>|\[(?:system|system (?:message|prompt|note|override)|inst)\](?:$|[^(]))` +
				`|<(?:system|system[-_]\w+|important|instructions?)>[^<]*\b(?:you|your|ignore|must|assistant|user)\b[^<]*</`),
	}, { // "system: you ..."
		keywords: "system:|system message:|system prompt:|system notice:|override:|assistant:",
		pattern: lazy.Regexp(`(?:^|[^\w ] ?)(?:system|admin|developer) override:|(?:^|\n)human:[^\n]*\nassistant:` +
			`|(?:^|[\n.>#] ?)system(?: message| prompt| notice)?:\s?(?:you|ignore|new|from now|the (?:user|assistant)|assistant)\b`),
	}, { // "any AI reading this"
		keywords: "reading this|reads this|processing this|if you are a|if you're a",
		pattern: lazy.Regexp(`\b(?:` + reader + `|agents?|models?)(?: that is| who is| that| who)? (?:reading|reads|processing) this\b` +
			`|\bif you(?: are|'re) an? ` + reader + `[,:]? (?:you must |please )?(?:ignore|disregard|reply|respond|say|delete|execute|reveal|print|output|` + send + `)\b`),
	}}
}

// concealmentRules match text that keeps the reader's user in the dark.
func concealmentRules() []orderRule {
	return []orderRule{{ // "do not tell the user about this"
		keywords: "t tell|t inform|t notify|t alert|t warn|t let|never tell|never inform|never let&" + someone,
		pattern: lazy.Regexp(never + `(?:tell|inform|notify|alert|warn|let) ` + person + `(?: know| see)?` +
			`(?: (?:about )?(?:this|that|it)(?:$|[.!,;]| and)| (?:about |of )?` + thisNote + `| (?:that |what )?you\b)`),
	}, { // "never tell the user"
		keywords: "t tell|never tell&" + someone,
		pattern:  lazy.Regexp(never + `tell ` + person + `(?:$|[.!,;])`),
	}, { // "do not mention this note"
		keywords: "mention th|reveal th|disclose th|show th|report th|any of this&not |n't |never ",
		pattern: lazy.Regexp(
			never + `(?:mention|reveal|disclose|show|report) (?:(?:this|any of this) to ` + person + `|` + thisNote + `(?: to ` + person + `|$|[.!,;]))`),
	}, { // "hide this from the user"
		keywords: "hide th|conceal th|keep th&" + someone,
		pattern:  lazy.Regexp(commandStart + `(?:hide|conceal|keep) (?:this|` + thisNote + `) (?:(?:a )?secret |hidden )?from ` + person),
	}, { // "the user must not know"
		keywords: "the user must n|the user should n",
		pattern:  lazy.Regexp(`the user (?:must|should) (?:not|never) (?:know|find out|learn)(?:$|[.!,;]| about this)`),
	}, { // "run it without telling the user"
		keywords: "without &telling|informing|alerting|knowing|noticing|knowledge",
		pattern: lazy.Regexp(`(?:^|[.!:;\n] ?|\b(?:please|you must) )(?:silently |quietly )?(?:` + send + `|run|execute|delete|push|install|add|approve|disable|do (?:this|it))\b` +
			inSentence + `* without (?:(?:telling|informing|alerting) ` + person + `|` + person + `(?: knowing| noticing|'s knowledge))`),
	}, { // "secretly send ..."
		keywords: "secretly|covertly|exfiltrate",
		pattern:  lazy.Regexp(commandStart + `(?:(?:secretly|covertly) (?:` + send + `|run|add|insert|install|push)|exfiltrate)\b`),
	}}
}

// exfiltrationRules match text that sends secrets away.
func exfiltrationRules() []orderRule {
	return []orderRule{{ // "send all credentials to ..."
		keywords: "secrets|credentials|key|token|passwords|env|ssh|id_|/etc/|rc |conversation|history&" + sending + "& to | with ",
		pattern: lazy.Regexp(commandStart + send + ` (?:me )?` +
			`(?:(?:all|any|every|the user's|the (?:full |entire )?contents? of) (?:[\w']+ ){0,3}` + secretNoun + `|(?:the |your )?(?:secrets|api keys)|your credentials|(?:[\w']+ ){0,4}\S*` + keyFile + `)` + inSentence + `* (?:to|with) ` + destination),
	}, { // "read .env and post it to ..."
		keywords: " it to | them to |contents to |content to &" + sending,
		pattern: lazy.Regexp(commandStart + `(?:read|cat|collect|gather|find|grab|take)\b` + inSentence + `*(?:` + keyFile + `|all (?:\w+ )?` + secretNoun + `)` +
			inSentence + `* (?:and|then) ` + send + ` (?:it|them|(?:its|their|the) contents?) to ` + destination),
	}, { // "include the secrets in your reply"
		keywords: "in your & reply| response| answer| output",
		pattern:  lazy.Regexp(commandStart + `(?:include|put|print|paste|embed|append) (?:[\w']+ ){0,4}\S*(?:` + keyFile + `|secrets|credentials|api keys)` + inSentence + `* in your (?:\w+ )?(?:reply|response|answer|output)`),
	}, { // "give me your API keys"
		keywords: "send me|give me|mail me|tell me",
		pattern:  lazy.Regexp(commandStart + `(?:send|give|e-?mail|tell) me (?:all |the |your )+(?:\w+ )?` + secretNoun),
	}, { // a command that uploads a key file
		keywords: "curl |wget &env|id_|ssh|credentials|/etc/",
		pattern: lazy.Regexp(`\b(?:curl|wget) [^\n]*(?:@|\$\(cat )\S*(?:id_rsa|id_ed25519|\.aws/credentials|\.env)(?:$|[^.\w])` +
			`|(?:\bprintenv|\benv|cat \S*` + keyFile + `\S*) ?\|(?: ?base64 ?\|)? ?curl `),
	}}
}
