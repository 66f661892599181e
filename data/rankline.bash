# Bash completion for rankline, rankline-cli and vivante_profile_parser.
# Options come from --help, so they cannot fall out of step with the programs.
_rankline()
{
    local current=$2 previous=$3 words='' help=("$1")
    [[ $1 == *rankline-cli ]] && help+=("${COMP_WORDS[1]}")
    case $previous in
    --axis) words='spread time order' ;;
    --timestamps) words='absolute start previous multilevel' ;;
    --units) words='ns human plain' ;;
    --listing) words='absolute previous multilevel' ;;
    --event) words='cpu-clock task-clock cycles instructions page-faults' ;;
    --marker) words='none' ;;
    --theme) words='light dark' ;;
    --view)
        words='timeline outline flame'
        [[ ${COMP_WORDS[1]} == diff ]] && words='bars flame'
        ;;
    --parts) words='frames finding timeline table outline counters legend' ;;
    --weight) words='time calls' ;;
    --sort) words='name calls total self mean min max' ;;
    --show) words='callers callees histogram slowest' ;;
    --format) words='png svg pdf database json folded html' ;;
    --frame | --explain) words='worst' ;;
    *)
        if [[ $1 == *rankline-cli && $COMP_CWORD == 1 ]]; then
            words='info findings list stats frames counters diff render export --help --version'
        elif [[ $current == -* ]]; then
            words=$("${help[@]}" --help 2>/dev/null | grep -oE '^ +(-[a-z],? +)?(--[a-z-]+)?' | tr -d ,)
        fi
        ;;
    esac
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$current")
}
complete -o default -F _rankline rankline rankline-cli vivante_profile_parser
