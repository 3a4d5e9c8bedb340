{% macro gross(net) %}round({{ net }} * 1.19, 1){% endmacro %}
