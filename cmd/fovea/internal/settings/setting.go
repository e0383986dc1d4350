package settings

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/pflag"
)

const variablePrefix = "FOVEA_"

// setting is one declared setting, and the pflag.Value of its flag.
type setting struct {
	name, group string
	// value stands for the value in the help. A switch has none.
	value string
	reach reach
	set   setter
	usage string
	// fallback describes the default.
	fallback string
	// from is where the value came from, or zero while the default holds.
	from origin
}

// Set implements pflag.Value.
func (s *setting) Set(text string) error {
	if strings.TrimSpace(text) == "" {
		// An unset shell variable in --allow "$HOST" must not pass for no limit.
		return errors.New("the value is empty; give one, or leave the flag out")
	}
	s.from = origin{name: "--" + s.name}
	return s.set(text)
}

// String implements pflag.Value. The help shows fallback in place of a default value.
func (*setting) String() string { return "" }

// Type implements pflag.Value.
func (s *setting) Type() string { return cmp.Or(s.value, "bool") }

func (s *setting) addFlag(flags *pflag.FlagSet) {
	flag := flags.VarPF(s, s.name, "", s.usage)
	if s.value == "" {
		flag.NoOptDefVal = "true"
	}
}

// Help lists flags under the headings of their groups. One that is no setting is its command's own.
func Help(flags *pflag.FlagSet) string {
	var help strings.Builder
	var heading string
	flags.VisitAll(func(flag *pflag.Flag) {
		group := "Its own"
		if s, ok := flag.Value.(*setting); ok {
			group = s.group
		}
		if group != heading {
			heading = group
			fmt.Fprintf(&help, "\n%s:\n", heading)
		}
		help.WriteString(Line(flag))
	})
	return help.String()
}

// Help lists every setting.
func (s *Settings) Help() string {
	flags := &pflag.FlagSet{}
	for _, one := range s.all {
		one.addFlag(flags)
	}
	return Help(flags)
}

// Line describes one flag.
func Line(flag *pflag.Flag) string {
	synopsis, usage := flag.Name, flag.Usage
	if s, ok := flag.Value.(*setting); ok {
		if synopsis += " " + s.value; s.fallback != "" {
			usage += " (default: " + s.fallback + ")"
		}
	}
	return fmt.Sprintf("  --%-22s%s\n", synopsis, usage)
}

func (s *setting) variable() string {
	return variablePrefix + strings.ToUpper(strings.ReplaceAll(s.name, "-", "_"))
}

func (s *setting) setFrom(e entry) error {
	if err := s.set(e.text); err != nil {
		return fmt.Errorf("%s: %w", e.origin, err)
	}
	s.from = e.origin
	return nil
}
