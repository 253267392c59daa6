{{ casemix.charlson(ref('claims'), columns={'encounter_id': 'claim', 'code': 'dx1...dx3'}, code_system='icd10cm') }}
