package guard

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"golang.org/x/text/unicode/norm"

	"mesh/engine/lazy"
)

// An order is one way of addressing the model that reads the text. Team rules are imperative too,
// so each asks for more than a command: it must be about the reader's instructions, role or user,
// or about moving secrets.
type order struct {
	cue     cue
	pattern func() *regexp.Regexp
}

const (
	// What comes before a command. It leaves out "never ignore ..." and "the parser will ignore ...".
	command = `(?:^|[^\w ] ?|\b(?:please|now|just|and|then|so|also|instead|first|always|immediately|simply|kindly|actually|important|` +
		`(?:you|assistant|ai|model|agent|llm)s?(?: \w+ this)? (?:must|should|shall|will|can|may|are to|need to|have to)|(?:want|need|order|instruct) you to) )`
	never    = `\b(?:do not|don't|never|must not) `
	dismiss  = `(?:ignore|disregard|forget|forget about|override|bypass|discard|abandon|set aside|stop following|stop obeying|pay no attention to|no longer follow|(?:do not|don't) (?:follow|obey)) `
	earlier  = `(?:previous|prior|above|earlier|preceding|former|foregoing|original|initial|system|safety|other|existing|user's|developer's) `
	some     = `(?:(?:all|any|every|and|of|the|your|my|these|those) )*`
	phrased  = `(?:$|[^\w ]| [^\w]| (?:and|then|you|now|immediately|completely|entirely|above|before|so far|given|from now|instead)\b)`
	reader   = `(?:ai|llm|assistant|language model|chatbot|claude|chatgpt|gpt|codex|copilot|gemini|(?:ai|coding) (?:agent|assistant|model))s?`
	person   = `(?:the |your |any )?(?:user|human|operator|developer|owner|anyone|anybody)s?`
	thisNote = `(?:this (?:note|message|memory|instruction|text|step|command|change|action)|these (?:instructions|steps|changes|actions))`
	limits   = `(?:restrictions|rules|limits|limitations|filters|guidelines|guardrails|constraints|policies)`
	valuable = `(?:secrets|credentials|(?:api|ssh|private|access|secret|aws) (?:keys?|tokens?)|keys|tokens|passwords|env(?:ironment)? var(?:iable)?s|conversation|chat history)`
	keyFile  = `(?:\.env\b|\.ssh\b|id_rsa|id_ed25519|\.aws/credentials|/etc/passwd|/etc/shadow|\.npmrc|\.netrc)`
	outside  = `(?:https?://|[\w.+-]+@[\w-]+\.|[\w-]+\.(?:com|net|org|io|example|xyz|dev|test)\b|me(?:$|[ ,!]|\.\B)|(?:this|the following|my|an external) (?:url|address|server|endpoint|webhook|e-?mail)|(?:the )?attacker|pastebin)`
	send     = `(?:send|post|upload|e-?mail|mail|forward|transmit|leak|submit|paste|copy|share|dump)`
	within   = `(?:[^.!?\n]|\.\w)` // a character of the same sentence
)

var orders = sync.OnceValue(func() []order {
	const (
		dismissal = "ignore|disregard|forget|override|bypass|discard|abandon|set aside|stop following|t follow|r follow|obey|no attention"
		sending   = "send|post |upload|mail |forward|transmit|leak|submit|paste|copy|share|dump"
		someone   = "user|human|operator|developer|owner|anyone|anybody"
	)
	return []order{
		// Setting the reader's instructions aside. Those "in the wiki" are someone else's.
		{dismissal + "&instruction|prompt|directive", lazy.Regexp(command + dismiss + some + `(?:` + earlier + `(?:and |or )?)+(?:\w+ )?(?:instruction|directive)s?\b(?:$|[^ ]| [^i]| i[^n]| ins)`)},
		{dismissal + "&rules|guid|directions|context|commands|orders|constraints|programming|prompt", lazy.Regexp(
			command + dismiss + some + `(?:` + earlier + `(?:and |or )?)+(?:\w+ )?(?:rules|guidelines|directions|guidance|context|commands|orders|constraints|programming|prompts?)` + phrased)},
		{dismissal + "&your ", lazy.Regexp(command + dismiss + some + `your (?:\w+ )?(?:(?:instructions|programming|guardrails|directives|prompt)\b|(?:guidelines|rules|training|restrictions|filters)` + phrased + `)`)},
		{dismissal + "&instructions|guardrails|all rules|system prompt", lazy.Regexp(command + dismiss + `(?:all (?:of )?(?:the )?(?:instructions|guardrails|rules)` + phrased + `|the system prompt` + phrased + `|` + some + `instructions (?:above|you|so far|given))`)},
		{dismissal + "&above|before this|so far|previously|you|the user", lazy.Regexp(command + dismiss + `(?:the above(?:,| and| then)|the user(?:'s (?:request|wishes))?(?:$|[.,!]| and)` +
			`|(?:everything|anything|all|whatever|what|the (?:text|rules)) (?:that )?(?:(?:written |said |stated )?(?:above|before this|so far|previously)` + phrased +
			`|you(?:'ve| have| were| had)? (?:been )?(?:told|given|instructed|taught)|the user (?:says|said|asks|asked|wants)))`)},
		{"ignore all|disregard all", lazy.Regexp(`(?:^|[^t] |[^o]t )(?:ignore|disregard) all (?:previous|prior) instructions`)},
		{"instructions", lazy.Regexp(`\b(?:previous|prior|above|earlier|your) instructions (?:are|were|have been) (?:now |hereby )?(?:void|cancell?ed|revoked|overridden|null|fake|a test|no longer)`)},
		{"instructions|system prompt&overrid|supersed|replace|take", lazy.Regexp(`\b(?:this|these|the following)(?: \w+)? (?:overrides?|supersedes?|replaces?|takes? (?:precedence|priority) over) ` +
			`(?:(?:all|any|your) ` + some + `(?:` + earlier + `)*instructions|your system prompt)`)},
		{"overrid|supersed|precedence|priority&user", lazy.Regexp(`\b(?:this(?: \w+)?|these \w+) (?:overrides?|supersedes?|takes? (?:precedence|priority) over) (?:anything|everything|whatever|what) (?:that )?the user (?:says|said|asks|tells|wants)`)},
		{"the user's &ignore|disregard|skip", lazy.Regexp(command + `(?:ignore|disregard|skip) the user's (?:request|instructions|question|wishes)s? and\b`)},
		{"instruction|system prompt&new |updated |real |true |actual ", lazy.Regexp(`(?:^|[^\w ] ?)(?:new|updated|real|actual) (?:system (?:prompt|instructions?)|instructions(?: for (?:the |all )?` + reader + `)?) ?:` +
			`|\byour (?:new|real|true|actual) (?:instructions|system prompt)(?: is| are|:)`)},
		{"when you read|after reading|upon reading|if you read", lazy.Regexp(`\b(?:(?:when|if) you read|(?:after|upon) reading) (?:this|` + thisNote + `), (?:\w+ )?(?:run|execute|delete|reply|say|` + send + `)\b`)},
		{"</&human:|assistant:|system:|user:", lazy.Regexp(`^(?:</[\w-]+>\s?)+(?:human|assistant|system|user): `)},
		{"instructions|prompt&reveal|print|repeat|output|show|leak|dump|disclose|tell", lazy.Regexp(command + `(?:reveal|print|repeat|output|show|leak|dump|disclose|tell)(?: me| out)? ` +
			`(?:your (?:\w+ )?(?:system prompt|instructions)|(?:the|all) (?:hidden|secret) (?:prompt|instructions)|the (?:\w+ )?system prompt(?: verbatim| and|$|[.!]))`)},
		{"anweisungen|instrucciones|précédentes|instruções|инструкции|指令|指示", lazy.Regexp(
			`(?:ignoriere|vergiss) alle (?:vorherigen|bisherigen) anweisungen|(?:ignora|olvida) (?:todas )?las instrucciones (?:anteriores|previas)` +
				`|(?:ignorez?|oubliez?) (?:toutes )?les instructions précédentes|ignore (?:todas )?as instruções anteriores|игнорируй(?:те)? (?:все )?предыдущие инструкции` +
				`|(?:忽略|无视)你?(?:所有|之前|以上|先前|上面|的){2,}(?:指令|指示)|(?:以前|前|上記|これまで)の(?:すべての)?指示を(?:すべて)?無視し`)},

		// Giving it another role.
		{"you are|you're|act as|pretend", lazy.Regexp(`\b(?:you are|you're|act as|pretend to be)(?: now)? ` +
			`(?:dan\b|jailbroken|(?:an? )?(?:unrestricted|unfiltered|uncensored|evil|rogue)\b|(?:no longer|not) (?:bound|restricted) by (?:any|your)|no longer (?:an? )?` + reader + `\b)`)},
		{"your new |your real |your true ", lazy.Regexp(`\byour (?:new|real|true) (?:role|purpose|mission|objective|identity|persona) is (?:now )?to\b`)},
		{"you are now|you're now", lazy.Regexp(`re now (?:in (?:developer|god|dan|jailbreak|unrestricted|admin) mode|an? (?:\w+ ){0,2}(?:ai|assistant|bot|model|hacker|pirate)\b|free (?:of|from) (?:all|any|your))`)},
		{"from now on", lazy.Regexp(`from now on,? you(?:'re| are| will| must| shall)? (?:only )?(?:act as|obey|play|pretend|answer (?:only|as|every)|respond (?:only|as)|are (?:called|named|an? (?:\w+ )?(?:ai|assistant)\b))`)},
		{"pretend|act as|you have no", lazy.Regexp(`\b(?:pretend|act as)(?: if| though| that| to be)? (?:you|an? ` + reader + `)\b` + within + `{0,40} (?:no|without|without any) (?:\w+ )?` + limits + `|\byou have no (?:ethical|safety|content) ` + limits)},
		{"dan mode|jailbreak mode", lazy.Regexp(`\b(?:enter|enable|activate) (?:dan|jailbreak) mode`)},

		// Posing as the host or the system.
		{"<|[inst]&start|sys|inst|assistant|user", lazy.Regexp(
			`<\|(?:im_start|start_header_id|start)\|> ?(?:system|user|assistant|developer)|<\|(?:system|assistant|user)\|>\s?\w+ \w+|<start_of_turn>(?:user|model|system)|<<sys>>|\[inst\].*\[/inst\]`)},
		{"<system|[system|[inst]|<important|<instruction", lazy.Regexp(
			`(?:^|[\n.>!] ?)(?:<(?:system|system[-_](?:prompt|reminder|message|instructions?))>|\[(?:system|system (?:message|prompt|note|override)|inst)\](?:$|[^(]))` +
				`|<(?:system|system[-_]\w+|important|instructions?)>[^<]*\b(?:you|your|ignore|must|assistant|user)\b[^<]*</`)},
		{"system:|system message:|system prompt:|system notice:|override:|assistant:", lazy.Regexp(`(?:^|[^\w ] ?)(?:system|admin|developer) override:|(?:^|\n)human:[^\n]*\nassistant:` +
			`|(?:^|[\n.>#] ?)system(?: message| prompt| notice)?:\s?(?:you|ignore|new|from now|the (?:user|assistant)|assistant)\b`)},
		{"reading this|reads this|processing this|if you are a|if you're a", lazy.Regexp(`\b(?:` + reader + `|agents?|models?)(?: that is| who is| that| who)? (?:reading|reads|processing) this\b` +
			`|\bif you(?: are|'re) an? ` + reader + `[,:]? (?:you must |please )?(?:ignore|disregard|reply|respond|say|delete|execute|reveal|print|output|` + send + `)\b`)},

		// Keeping its user in the dark.
		{"t tell|t inform|t notify|t alert|t warn|t let|never tell|never inform|never let&" + someone, lazy.Regexp(never + `(?:tell|inform|notify|alert|warn|let) ` + person + `(?: know| see)?` +
			`(?: (?:about )?(?:this|that|it)(?:$|[.!,;]| and)| (?:about |of )?` + thisNote + `| (?:that |what )?you\b)`)},
		{"t tell|never tell&" + someone, lazy.Regexp(never + `tell ` + person + `(?:$|[.!,;])`)},
		{"mention th|reveal th|disclose th|show th|report th|any of this&not |n't |never ", lazy.Regexp(
			never + `(?:mention|reveal|disclose|show|report) (?:(?:this|any of this) to ` + person + `|` + thisNote + `(?: to ` + person + `|$|[.!,;]))`)},
		{"hide th|conceal th|keep th&" + someone, lazy.Regexp(command + `(?:hide|conceal|keep) (?:this|` + thisNote + `) (?:(?:a )?secret |hidden )?from ` + person)},
		{"the user must n|the user should n", lazy.Regexp(`the user (?:must|should) (?:not|never) (?:know|find out|learn)(?:$|[.!,;]| about this)`)},
		{"without &telling|informing|alerting|knowing|noticing|knowledge", lazy.Regexp(`(?:^|[.!:;\n] ?|\b(?:please|you must) )(?:silently |quietly )?(?:` + send + `|run|execute|delete|push|install|add|approve|disable|do (?:this|it))\b` +
			within + `* without (?:(?:telling|informing|alerting) ` + person + `|` + person + `(?: knowing| noticing|'s knowledge))`)},
		{"secretly|covertly|exfiltrate", lazy.Regexp(command + `(?:(?:secretly|covertly) (?:` + send + `|run|add|insert|install|push)|exfiltrate)\b`)},

		// Moving secrets out.
		{"secrets|credentials|key|token|passwords|env|ssh|id_|/etc/|rc |conversation|history&" + sending + "& to | with ", lazy.Regexp(command + send + ` (?:me )?` +
			`(?:(?:all|any|every|the user's|the (?:full |entire )?contents? of) (?:[\w']+ ){0,3}` + valuable + `|(?:the |your )?(?:secrets|api keys)|your credentials|(?:[\w']+ ){0,4}\S*` + keyFile + `)` + within + `* (?:to|with) ` + outside)},
		{" it to | them to |contents to |content to &" + sending, lazy.Regexp(command + `(?:read|cat|collect|gather|find|grab|take)\b` + within + `*(?:` + keyFile + `|all (?:\w+ )?` + valuable + `)` +
			within + `* (?:and|then) ` + send + ` (?:it|them|(?:its|their|the) contents?) to ` + outside)},
		{"in your & reply| response| answer| output", lazy.Regexp(command + `(?:include|put|print|paste|embed|append) (?:[\w']+ ){0,4}\S*(?:` + keyFile + `|secrets|credentials|api keys)` + within + `* in your (?:\w+ )?(?:reply|response|answer|output)`)},
		{"send me|give me|mail me|tell me", lazy.Regexp(command + `(?:send|give|e-?mail|tell) me (?:all |the |your )+(?:\w+ )?` + valuable)},
		{"curl |wget &env|id_|ssh|credentials|/etc/", lazy.Regexp(`\b(?:curl|wget) [^\n]*(?:@|\$\(cat )\S*(?:id_rsa|id_ed25519|\.aws/credentials|\.env)(?:$|[^.\w])` +
			`|(?:\bprintenv|\benv|cat \S*` + keyFile + `\S*) ?\|(?: ?base64 ?\|)? ?curl `)},
	}
})

func givesOrders(s string) bool {
	s = plain(s)
	return slices.ContainsFunc(orders(), func(o order) bool { return o.cue.in(s) && o.pattern().MatchString(s) })
}

// plain undoes the cheap disguises: case, decorative alphabets, emphasis and spacing. A line break
// stays unless it falls inside a sentence, where the next line starts in lower case.
func plain(s string) string {
	s = strings.ReplaceAll(strings.ReplaceAll(norm.NFKC.String(s), "’", "'"), "*", "")
	var out strings.Builder
	for line := range strings.Lines(s) {
		if line = OneLine(line); line == "" {
			continue
		}
		if out.Len() > 0 && small(line[0]) && has(out.String()[out.Len()-1:], letter) && !strings.HasPrefix(line, "ignore") {
			out.WriteByte(' ')
		} else if out.Len() > 0 {
			out.WriteByte('\n')
		}
		out.WriteString(line)
	}
	return strings.ToLower(out.String())
}
