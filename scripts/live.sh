#!/bin/sh
# Runs doctor and the demo's booking against each provider whose key is set, and skips the rest.
# It spends real money. LIVE_NAME_URL and LIVE_NAME_MODEL replace a provider's defaults.
set -u

binary=${1:?usage: live.sh BINARY}
fovea=$(cd "$(dirname "$binary")" && pwd)/$(basename "$binary")
# A fresh folder has no .env, no fovea.yaml and no saved profile.
results=$(mktemp -d) && cd "$results" || exit 1
export XDG_STATE_HOME="$results/state"
summary='' status=0 tried=0

# try NAME VARIABLE URL MODEL runs a provider if VARIABLE is set. One that ends in _URL holds no key.
try() {
	name=$1 variable=$2
	url=$(printenv "LIVE_${name}_URL" || echo "$3")
	model=$(printenv "LIVE_${name}_MODEL" || echo "$4")
	key=$(printenv "$variable")
	if [ -z "$key" ]; then
		verdict="skipped  $name: $variable is not set"
	elif [ -z "$url" ] || [ -z "$model" ]; then
		verdict="FAILED   $name: set LIVE_${name}_URL and LIVE_${name}_MODEL" status=1
	else
		case $variable in *_URL) key='' ;; esac
		tried=$((tried + 1))
		printf '\n== %s: %s\n' "$name" "$model"
		if ask doctor && ask demo --max-steps 25 --timeout 5m --out "$results/$name"; then
			verdict="passed   $name: $model"
		else
			verdict="FAILED   $name: $model" status=1
		fi
	fi
	summary="$summary$verdict
"
}

# ask gives fovea this provider's key and no other.
ask() {
	FOVEA_API_KEY=$key OPENAI_API_KEY='' FOVEA_KEY_COMMAND='' FOVEA_API='' FOVEA_REAL_MODEL='' \
		"$fovea" "$@" --headless --base-url "$url" --model "$model"
}

# fovea adds the API's path to a bare address.
azure=${AZURE_OPENAI_ENDPOINT:-}
azure=${azure%%/openai/*}
try OPENAI OPENAI_API_KEY https://api.openai.com/v1 gpt-6.1-terra
try AZURE AZURE_OPENAI_API_KEY "$azure" gpt-6.1-terra
try ANTHROPIC ANTHROPIC_API_KEY https://api.anthropic.com/v1 claude-sonnet-5-5
try BEDROCK AWS_BEARER_TOKEN_BEDROCK "https://bedrock-runtime.${AWS_REGION:-us-east-1}.amazonaws.com" global.anthropic.claude-sonnet-5-5
try GEMINI GEMINI_API_KEY https://generativelanguage.googleapis.com/v1beta/openai gemini-3.8-flash
try VERTEX VERTEX_ACCESS_TOKEN '' google/gemini-3.8-flash
try OPENROUTER OPENROUTER_API_KEY https://openrouter.ai/api/v1 openai/gpt-6.1-terra
try LOCAL LIVE_LOCAL_URL '' qwen3-vl

printf '\n%s' "$summary"
if [ $tried -eq 0 ]; then
	echo 'No provider was tried.'
	rm -rf "$results"
else
	echo "The runs and their reports are in $results"
fi
exit $status
